import type { Box } from './box.ts';
import type { Frame } from './frame.ts';
import type { Sighting } from './person.ts';

export const MODEL_NAMES = ['pedestrian-ssd', 'gear-ssd'] as const;
export type ModelName = (typeof MODEL_NAMES)[number];

/** The longer sides, in pixels, to which a video's frame may be scaled for the search. */
export const SEARCH_SIDES = [640, 960, 1280, 1920] as const;
export const MAX_SEARCH_SIDE = Math.max(...SEARCH_SIDES);

/** Find the people, and judge those who are not at a settled box. Or judge the people given. */
export type Question = { searchSide: number; settled: Box[] } | { judge: Sighting[] };

/** Boxes are in the frame's pixels. People given to be judged come back in their order. */
export type Analyse = (frame: Frame, question: Question) => Promise<Sighting[]>;
