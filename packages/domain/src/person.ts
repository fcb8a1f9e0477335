import type { Box } from './box.ts';
import type { Chances, Item, Verdict, Verdicts } from './item.ts';

/** From this score, a box is reported as a person and may start a track. */
export const PERSON_SCORE = 0.35;
/** From this score, a box is rarely anything but a whole person. */
export const SURE_PERSON_SCORE = 0.55;
/** From this score, a box may continue a track: someone half hidden scores low. */
export const FAINT_PERSON_SCORE = 0.2;

/** In pixels. Below it a head is a few pixels wide, and verdicts stop being reliable. */
export const MIN_JUDGED_HEIGHT = 48;
/** In pixels. Below it an armband is lost among the colours of its sleeve. */
export const MIN_ARMBAND_HEIGHT = 96;

export function isTooSmall(person: Box): boolean {
  return person[3] < MIN_JUDGED_HEIGHT;
}

/** What someone's clothes look like. Only embeddings by one `embedder` can be compared. */
export interface Garment {
  /** Names the workwear model's weights. */
  embedder: string;
  embedding: number[];
}

/** One person in one frame, with the chances of the items that were judged in it. */
export interface Sighting {
  box: Box;
  score: number;
  chances?: Partial<Record<Item, Chances>>;
  /** Given with the chances of the gear. */
  head?: Box;
  /** Given with the chances of the clothes, if they can be seen. */
  garment?: Garment;
}

/** One person as followed across frames, with the verdicts voted so far. */
export interface TrackedPerson {
  track: number;
  box: Box;
  score: number;
  verdicts: Verdicts;
  /** Whether they wear each taught uniform, by its name. */
  uniforms: Record<string, Verdict>;
}
