import { crc32 } from 'node:zlib';
import { OUTLINE_SIZE, type Outline, stepsAt } from './outline.ts';
import type { Thumbnail } from './thumbnail.ts';

/** Shading steps evenly from cell to cell. A step that is out by this many of 255 levels is an edge. */
const EDGE_LEVELS = { least: 8, most: 32 };
/** A camera that sees nothing turns its gain up. Noise is hardly ever this many times its median. */
const ABOVE_NOISE = 4;
/** A picture with fewer edges than this share of its cells shows nothing. */
const MIN_EDGE_SHARE = 0.004;
const BLACK_LEVEL = 30;
const FROZEN_SECONDS = 10;
/** An encoder may repeat a still picture exactly, but a live sensor's noise gets into keyframes. */
const FROZEN_KEYFRAMES = 3;
const REMEMBERED_PICTURES = 24;

export type Blindness = 'black' | 'covered' | 'frozen';

/** Why a picture shows nothing, if it does not. */
export function blanknessOf(outline: Outline): Blindness | undefined {
  const bends: number[] = [];
  let light = 0;
  for (let row = 1; row < OUTLINE_SIZE.rows; row++) {
    for (let column = 1; column < OUTLINE_SIZE.columns; column++) {
      const steps = stepsAt(outline, column, row);
      const [left, above] = [stepsAt(outline, column - 1, row), stepsAt(outline, column, row - 1)];
      if (steps && left && above) {
        light += steps.level;
        bends.push(Math.sqrt((steps.across - left.across) ** 2 + (steps.down - above.down) ** 2));
      }
    }
  }
  const usual = Float32Array.from(bends).sort()[bends.length >> 1] ?? 0;
  const edge = Math.min(EDGE_LEVELS.most, Math.max(EDGE_LEVELS.least, ABOVE_NOISE * usual));
  if (bends.filter((bend) => bend >= edge).length > MIN_EDGE_SHARE * bends.length) {
    return undefined;
  }
  return light <= BLACK_LEVEL * bends.length ? 'black' : 'covered';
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

  isFrozen(cells: Thumbnail, moved: boolean, time: number): boolean {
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
