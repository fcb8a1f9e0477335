/** What the helmet and vest SSD judges, on everyone. */
export const GEAR = ['helmet', 'vest'] as const;
/** What the workwear network judges. In video, only where a rule asks. */
export const CLOTHES = ['workwear', 'armband'] as const;
export const ITEMS = [...GEAR, ...CLOTHES] as const;
export type Item = (typeof ITEMS)[number];

export type Verdict = 'worn' | 'missing' | 'unknown';
export type Verdicts = Record<Item, Verdict>;

/** The class of the box that gives each verdict. A missing armband has no box. */
export const LABELS: Record<Item, { worn: string; missing?: string }> = {
  helmet: { worn: 'helmet', missing: 'no_helmet' },
  vest: { worn: 'vest', missing: 'no_vest' },
  workwear: { worn: 'workwear', missing: 'wrong_workwear' },
  armband: { worn: 'armband' },
};

export function labelsOf(items: readonly Item[]): string[] {
  return items.flatMap((item) => Object.values(LABELS[item]));
}

/** Probabilities for one item. What is left of 1 is the chance that it cannot be seen. */
export interface Chances {
  worn: number;
  missing: number;
}

export const UNSEEN: Chances = { worn: 0, missing: 0 };

/** What a verdict can be about: an item, or a uniform that a site has taught. */
export type Subject = Item | 'uniform';

/**
 * The chance from which a verdict is given. `missing` is set to flag about 1% of helmets, 2% of
 * vests and under 5% of work clothes. `worn` is set above what most hats and bright shirts reach.
 */
const CONFIDENCE: Record<Subject, Chances> = {
  helmet: { worn: 0.85, missing: 0.75 },
  vest: { worn: 0.8, missing: 0.5 },
  workwear: { worn: 0.5, missing: 0.75 },
  armband: { worn: 0.6, missing: 0.7 },
  uniform: { worn: 0.5, missing: 0.5 },
};

export function verdictOf(subject: Subject, { worn, missing }: Chances): Verdict {
  if (worn >= CONFIDENCE[subject].worn) {
    return 'worn';
  }
  return missing >= CONFIDENCE[subject].missing ? 'missing' : 'unknown';
}

/** Whether any of several things is worn. It is missing only if all are known to be. */
export function anyOf(verdicts: Verdict[]): Verdict {
  if (verdicts.includes('worn')) {
    return 'worn';
  }
  return verdicts.includes('unknown') ? 'unknown' : 'missing';
}

export function byItem<Value>(make: (item: Item) => Value): Record<Item, Value> {
  return {
    helmet: make('helmet'),
    vest: make('vest'),
    workwear: make('workwear'),
    armband: make('armband'),
  };
}
