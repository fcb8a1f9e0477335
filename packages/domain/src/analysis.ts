import type { Box } from './box.ts';
import type { Frame } from './frame.ts';
import type { Sighting } from './person.ts';
import type { Area } from './zone.ts';

export const MODEL_NAMES = ['pedestrian-ssd', 'gear-ssd', 'workwear-rcnn'] as const;
export type ModelName = (typeof MODEL_NAMES)[number];

/** The networks that can be trained, and the model that each serves as. */
export const MODEL_OF_NETWORK = {
  'pedestrian-ssd': 'pedestrian-ssd',
  'gear-ssd': 'gear-ssd',
  'faster-rcnn': 'workwear-rcnn',
  'grid-rcnn': 'workwear-rcnn',
} as const satisfies Record<string, ModelName>;
export type NetworkName = keyof typeof MODEL_OF_NETWORK;

/** The longer sides, in pixels, to which a video's frame may be scaled for the search. */
export const SEARCH_SIDES = [640, 960, 1280, 1920] as const;
export const MAX_SEARCH_SIDE = Math.max(...SEARCH_SIDES);

export type Question =
  /** Find the people, and judge those not at a settled box: their clothes too, within some areas. */
  | { searchSide: number; settled: Box[]; clothesIn: Area[] }
  /** Judge the people given. */
  | { judge: Sighting[]; clothes: boolean }
  /** Give the garment of the person at a box, whose head may be blanked out. */
  | { embed: Box }
  /** Find wherever a face may be. Each `box` is then such a place, and not a whole person. */
  | { heads: true }
  /** Find and judge everyone, however near or far. */
  | { photo: true };

/** Boxes are in the frame's pixels. People given to be judged come back in their order. */
export type Analyse = (frame: Frame, question: Question) => Promise<Sighting[]>;
