import type { Frame } from '@banksman/domain';

/** At this many cells along the longer side, the smallest findable person still fills several. */
const CELLS_ALONG = 80;
const SAMPLES_ALONG_CELL = 3;
/** A cell holds this many times its mean brightness. */
export const SAMPLES_PER_CELL = SAMPLES_ALONG_CELL ** 2;

export type Thumbnail = Uint16Array;

/** Each cell's sum of brightness, from a few of its pixels. */
export function thumbnailOf({ pixels, width, height }: Frame): Thumbnail {
  const step = Math.max(1, Math.max(width, height) / (CELLS_ALONG * SAMPLES_ALONG_CELL));
  const across = Math.ceil(width / step / SAMPLES_ALONG_CELL);
  const cells = new Uint16Array(across * Math.ceil(height / step / SAMPLES_ALONG_CELL));
  for (let row = 0; row * step < height; row++) {
    const rowStart = Math.floor(row * step) * width;
    const firstCell = Math.floor(row / SAMPLES_ALONG_CELL) * across;
    for (let column = 0; column * step < width; column++) {
      const at = (rowStart + Math.floor(column * step)) * 3;
      const light = (pixels[at] ?? 0) + 2 * (pixels[at + 1] ?? 0) + (pixels[at + 2] ?? 0);
      const cell = firstCell + Math.floor(column / SAMPLES_ALONG_CELL);
      cells[cell] = (cells[cell] ?? 0) + (light >> 2);
    }
  }
  return cells;
}
