import type { Box } from './box.ts';

/** The items that the installed models can judge. */
export const JUDGED_ITEMS = ['helmet', 'vest'] as const;
export type JudgedItem = (typeof JUDGED_ITEMS)[number];

export type Verdict = 'worn' | 'missing' | 'unknown';
export type Verdicts = Record<JudgedItem, Verdict>;

/** From this score, a box is reported as a person and may start a track. */
export const PERSON_SCORE = 0.35;
/** From this score, a box is rarely anything but a whole person. */
export const SURE_PERSON_SCORE = 0.55;
/** From this score, a box may continue a track: someone half hidden scores low. */
export const FAINT_PERSON_SCORE = 0.2;

/** In pixels. Below it a head is a few pixels wide, and verdicts stop being reliable. */
export const MIN_JUDGED_HEIGHT = 48;

export function isTooSmall(person: Box): boolean {
  return person[3] < MIN_JUDGED_HEIGHT;
}

/** Calibrated probabilities for one item. What is left of 1 is the chance that it cannot be seen. */
export interface Chances {
  worn: number;
  missing: number;
}

/**
 * The chance from which a verdict is given. `missing` is set to flag about 1% of helmets and 2% of
 * vests. `worn` is set above what most hats and bright shirts reach.
 */
const CONFIDENCE: Record<JudgedItem, Chances> = {
  helmet: { worn: 0.85, missing: 0.75 },
  vest: { worn: 0.8, missing: 0.5 },
};

export function verdictOf(item: JudgedItem, { worn, missing }: Chances): Verdict {
  if (worn >= CONFIDENCE[item].worn) {
    return 'worn';
  }
  return missing >= CONFIDENCE[item].missing ? 'missing' : 'unknown';
}

/** One person in one frame. Without chances if they were not judged in it. */
export interface Sighting {
  box: Box;
  score: number;
  chances?: Record<JudgedItem, Chances>;
}

/** One person as followed across frames, with the verdicts voted so far. */
export interface TrackedPerson {
  track: number;
  box: Box;
  score: number;
  verdicts: Verdicts;
}

export function byItem<Value>(
  make: (item: JudgedItem, index: number) => Value,
): Record<JudgedItem, Value> {
  return { helmet: make('helmet', 0), vest: make('vest', 1) };
}

export function itemsWith(verdicts: Verdicts, verdict: Verdict): JudgedItem[] {
  return JUDGED_ITEMS.filter((item) => verdicts[item] === verdict);
}

/** A person's verdicts in one verdict and a few words, for drawing beside their box. */
export function summarise({ box, verdicts }: Pick<TrackedPerson, 'box' | 'verdicts'>): {
  verdict: Verdict;
  label: string;
} {
  const missing = itemsWith(verdicts, 'missing');
  if (missing.length > 0) {
    return { verdict: 'missing', label: `No ${missing.join(', no ')}` };
  }
  const unknown = itemsWith(verdicts, 'unknown');
  if (unknown.length === JUDGED_ITEMS.length) {
    return { verdict: 'unknown', label: isTooSmall(box) ? 'Too far' : 'Unknown' };
  }
  if (unknown.length > 0) {
    return { verdict: 'unknown', label: `Unknown ${unknown.join(', ')}` };
  }
  return { verdict: 'worn', label: 'OK' };
}

/** Each is light enough to carry black text. */
export const VERDICT_COLOURS: Record<Verdict, string> = {
  worn: '#4ade80',
  missing: '#ff6b5e',
  unknown: '#cbd5e1',
};
