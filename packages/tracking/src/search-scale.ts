import { longSide, MAX_SEARCH_SIDE, SEARCH_SIDES, type Size } from '@banksman/domain';
import type { Track } from './track.ts';

/** The pedestrian network loses people who are shorter than this in the picture that it searches. */
const FINDABLE_HEIGHT = 36;
/** Searching at the finest scale costs up to nine times as much, so it is tried only this often. */
const PROBE_SECONDS = { afterMotion: 2, still: 60 };
/** A camera that has had someone far away is likely to have another. */
const HOLD_SECONDS = 20;
/** Scaling a frame up, or searching barely finer than usual, finds nobody new. */
const MIN_GAIN = 1.4;

const [USUAL_SIDE] = SEARCH_SIDES;

/** Picks the cheapest scale at which one camera's people are found, and looks for farther ones. */
export class SearchScale {
  #probedAt = Number.NEGATIVE_INFINITY;
  #hasMoved = false;
  readonly #neededAt = new Map<number, number>();

  noteMotion(): void {
    this.#hasMoved = true;
  }

  sideFor(frame: Size, tracks: Track[], time: number): number {
    const finest = Math.min(longSide(frame), MAX_SEARCH_SIDE);
    if (finest < MIN_GAIN * USUAL_SIDE) {
      return USUAL_SIDE;
    }
    const sideOf = ({ box }: Track) =>
      SEARCH_SIDES.find((side) => (box[3] * side) / longSide(frame) >= FINDABLE_HEIGHT) ?? finest;
    for (const track of tracks.filter(({ number }) => number)) {
      this.#neededAt.set(sideOf(track), time);
    }
    const held = [...this.#neededAt].filter(([, at]) => Math.abs(time - at) < HOLD_SECONDS);
    const needed = [
      ...held.map(([side]) => side),
      ...tracks.filter((track) => track.isNew(time)).map(sideOf),
    ];
    const pause = this.#hasMoved ? PROBE_SECONDS.afterMotion : PROBE_SECONDS.still;
    const isProbe = Math.abs(time - this.#probedAt) >= pause;
    const side = isProbe ? finest : Math.min(finest, Math.max(USUAL_SIDE, ...needed));
    if (side === finest) {
      this.#probedAt = time;
      this.#hasMoved = false;
    }
    return side;
  }
}
