import { OUTLINE_SIZE, type Outline, stepsAt } from './outline.ts';

const TILE = { columns: 8, rows: 8 };
/** Steps well over this many levels count the same, so that the light does not matter. */
const SOFT_LEVELS = 6;
/** A tile with weaker edges than this, in either picture, says nothing. */
const MIN_TILE_ENERGY = 3;
const MIN_TILES = 4;
const MATCHING_CORRELATION = 0.6;
/** Shares of the tiles that match. A lorry or a shadow leaves many; a knock leaves almost none. */
const SHARE = { changed: 0.15, same: 0.35, worthKeeping: 0.5 };
/** Outlasts a load that swings past the lens, and a camera's switch to infrared. */
const CHANGED_SECONDS = 20;
/** A site is rebuilt around its cameras, so the picture to compare with is renewed. */
const RENEW_SECONDS = 60;

function edgeAt(outline: Outline, column: number, row: number): [number, number] | undefined {
  const steps = stepsAt(outline, column, row);
  const scale = steps ? Math.hypot(steps.across, steps.down, SOFT_LEVELS) : 1;
  return steps && [steps.across / scale, steps.down / scale];
}

function tileCorrelation(a: Outline, b: Outline, left: number, top: number): number | undefined {
  let [shared, energyA, energyB] = [0, 0, 0];
  for (let row = top; row < top + TILE.rows; row++) {
    for (let column = left; column < left + TILE.columns; column++) {
      const [one, other] = [edgeAt(a, column, row), edgeAt(b, column, row)];
      if (one && other) {
        shared += one[0] * other[0] + one[1] * other[1];
        energyA += one[0] ** 2 + one[1] ** 2;
        energyB += other[0] ** 2 + other[1] ** 2;
      }
    }
  }
  const isTelling = Math.min(energyA, energyB) >= MIN_TILE_ENERGY;
  return isTelling ? shared / Math.sqrt(energyA * energyB) : undefined;
}

/** The share of two pictures' parts whose edges lie in the same places. Nothing if too few tell. */
function likenessOf(a: Outline, b: Outline): number | undefined {
  const correlations: number[] = [];
  for (let top = 0; top < OUTLINE_SIZE.rows; top += TILE.rows) {
    for (let left = 0; left < OUTLINE_SIZE.columns; left += TILE.columns) {
      const correlation = tileCorrelation(a, b, left, top);
      if (correlation !== undefined) {
        correlations.push(correlation);
      }
    }
  }
  const matching = correlations.filter((one) => one >= MATCHING_CORRELATION);
  return correlations.length < MIN_TILES ? undefined : matching.length / correlations.length;
}

/** Notices that a camera no longer points where it did. */
export class View {
  /** What the camera should see. It is replaced, never altered. */
  reference: Outline | undefined;
  /** When it was moved, if it has been. */
  changedAt: number | undefined;
  #unlikeSince: number | undefined;
  #renewedAt = Number.NEGATIVE_INFINITY;

  constructor(reference?: Outline, changedAt?: number) {
    this.reference = reference;
    this.changedAt = changedAt;
  }

  see(outline: Outline, time: number): void {
    const { reference } = this;
    const isBlank = !reference || likenessOf(reference, reference) === undefined;
    const likeness = isBlank ? 1 : likenessOf(reference, outline);
    if (likeness === undefined || likeness > SHARE.changed) {
      this.#unlikeSince = undefined;
    } else {
      this.#unlikeSince ??= time;
      if (time - this.#unlikeSince >= CHANGED_SECONDS) {
        this.changedAt ??= this.#unlikeSince;
      }
    }
    if (likeness !== undefined && likeness >= SHARE.same) {
      this.changedAt = undefined;
    }
    const isDue = Math.abs(time - this.#renewedAt) >= RENEW_SECONDS;
    if (isDue && likeness !== undefined && likeness >= SHARE.worthKeeping) {
      this.reference = outline;
      this.#renewedAt = time;
    }
  }
}
