import { crc32 } from 'node:zlib';
import { OUTLINE_SIZE, type Outline, stepsAt } from './outline.ts';
import type { Thumbnail } from './thumbnail.ts';

/** A step of this many of 255 levels between cells is an edge, and not noise or shading. */
const EDGE_LEVELS = 5;
/** A picture with fewer edges than this share of its cells shows nothing. */
const MIN_EDGE_SHARE = 0.004;
const BLACK_LEVEL = 30;
const FROZEN_SECONDS = 10;
/** An encoder may repeat a still picture exactly, but a live sensor's noise gets into keyframes. */
const FROZEN_KEYFRAMES = 3;
const REMEMBERED_PICTURES = 200;

export type Blindness = 'black' | 'covered' | 'frozen';

/** Why a picture shows nothing, if it does not. */
export function blanknessOf(outline: Outline): Blindness | undefined {
  let [cells, edges, light] = [0, 0, 0];
  for (let row = 0; row < OUTLINE_SIZE.rows; row++) {
    for (let column = 0; column < OUTLINE_SIZE.columns; column++) {
      const steps = stepsAt(outline, column, row);
      if (steps) {
        cells += 1;
        light += steps.level;
        edges += Number(Math.hypot(steps.across, steps.down) >= EDGE_LEVELS);
      }
    }
  }
  if (edges > MIN_EDGE_SHARE * cells) {
    return undefined;
  }
  return light <= BLACK_LEVEL * cells ? 'black' : 'covered';
}

/** Notices a stream that goes on with the same picture, or the same few encodings of it. */
export class Stillness {
  /** When the picture last changed. */
  since = Number.NaN;
  readonly #seen = new Set<number>();
  #keyframes = 0;

  noteKeyframe(): void {
    this.#keyframes += 1;
  }

  isFrozen({ cells }: Thumbnail, moved: boolean, time: number): boolean {
    const hash = crc32(cells);
    if (moved || this.#seen.size > REMEMBERED_PICTURES) {
      this.#seen.clear();
    }
    if (!this.#seen.has(hash)) {
      this.#seen.add(hash);
      this.since = time;
      this.#keyframes = 0;
    }
    return time - this.since >= FROZEN_SECONDS && this.#keyframes >= FROZEN_KEYFRAMES;
  }
}
