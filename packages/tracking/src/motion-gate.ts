import type { Frame } from '@banksman/domain';

/** At this many cells along the longer side, the smallest findable person still fills several. */
const CELLS_ALONG = 80;
const SAMPLES_ALONG_CELL = 3;
/** A cell's mean must move by this many of 255 levels: more than sensor noise and compression. */
const CHANGE_LEVELS = 8;
const MIN_CHANGED_CELLS = 2;
const CHANGE = CHANGE_LEVELS * SAMPLES_ALONG_CELL ** 2;

/** Each cell's sum of brightness, from a few of its pixels. */
function thumbnail({ pixels, width, height }: Frame): Uint16Array {
  const step = Math.max(1, Math.max(width, height) / (CELLS_ALONG * SAMPLES_ALONG_CELL));
  const cellsAcross = Math.ceil(width / step / SAMPLES_ALONG_CELL);
  const cells = new Uint16Array(cellsAcross * Math.ceil(height / step / SAMPLES_ALONG_CELL));
  for (let row = 0; row * step < height; row++) {
    const rowStart = Math.floor(row * step) * width;
    const firstCell = Math.floor(row / SAMPLES_ALONG_CELL) * cellsAcross;
    for (let column = 0; column * step < width; column++) {
      const at = (rowStart + Math.floor(column * step)) * 3;
      const light = (pixels[at] ?? 0) + 2 * (pixels[at + 1] ?? 0) + (pixels[at + 2] ?? 0);
      const cell = firstCell + Math.floor(column / SAMPLES_ALONG_CELL);
      cells[cell] = (cells[cell] ?? 0) + (light >> 2);
    }
  }
  return cells;
}

/**
 * Lets a frame through if it differs from the last one let through. Comparing with that one, and
 * not with the frame before, also catches someone who creeps.
 */
export class MotionGate {
  #reference: Uint16Array = new Uint16Array(0);

  check(frame: Frame, force: boolean): { analysed: boolean; moved: boolean } {
    const cells = thumbnail(frame);
    const moved = this.#differs(cells);
    if (force || moved) {
      this.#reference = cells;
    }
    return { analysed: force || moved, moved };
  }

  #differs(cells: Uint16Array): boolean {
    let changed = 0;
    for (let cell = 0; cell < cells.length; cell++) {
      changed += Number(Math.abs((cells[cell] ?? 0) - (this.#reference[cell] ?? 0)) > CHANGE);
    }
    return changed >= MIN_CHANGED_CELLS || cells.length !== this.#reference.length;
  }
}
