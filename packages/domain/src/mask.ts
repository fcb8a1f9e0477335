import type { Point } from './box.ts';
import type { Frame } from './frame.ts';
import { crossingsAt, type Zone } from './zone.ts';

/** A polygon in fractions of the picture. */
export type Mask = Point[];

export function masksOf(zones: Zone[]): Mask[] {
  return zones.filter(({ mask }) => mask).map(({ polygon }) => polygon);
}

/** Paints the masks black, in place. */
export function blackOut({ pixels, width, height }: Frame, masks: Mask[]): void {
  for (const mask of masks) {
    const heights = mask.map(([, y]) => y * height);
    for (let row = Math.floor(Math.min(...heights)); row < Math.max(...heights); row++) {
      const edges = crossingsAt(mask, (row + 0.5) / height).sort((a, b) => a - b);
      for (let index = 0; index < edges.length; index += 2) {
        const left = Math.max(0, Math.floor((edges[index] ?? 0) * width));
        const right = Math.min(width, Math.ceil((edges[index + 1] ?? 0) * width));
        pixels.fill(0, (row * width + left) * 3, (row * width + right) * 3);
      }
    }
  }
}
