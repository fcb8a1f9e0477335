import { SAMPLES_PER_CELL, type Thumbnail } from './thumbnail.ts';

/** A cell's mean must move by this many of 255 levels: more than sensor noise and compression. */
const CHANGE_LEVELS = 8;
const MIN_CHANGED_CELLS = 2;
const CHANGE = CHANGE_LEVELS * SAMPLES_PER_CELL;

/**
 * Lets a frame through if it differs from the last one let through. Comparing with that one, and
 * not with the frame before, also catches someone who creeps.
 */
export class MotionGate {
  #reference: Uint16Array = new Uint16Array(0);

  check(cells: Thumbnail, force: boolean): { analysed: boolean; moved: boolean } {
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
