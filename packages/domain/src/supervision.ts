import { type Box, hullOf } from './box.ts';
import { anyOf, type Verdict } from './item.ts';

export interface Presence {
  track: number;
  box: Box;
  /** `worn` if they are a supervisor. */
  verdict: Verdict;
}

/**
 * One zone's supervision. A lapse is one violation however many people come and go in it, so it is
 * booked to one track: the first that was there.
 */
export class Supervision {
  /** The track of the present lapse. */
  lead: number | undefined;
  #lastOccupied = Number.NEGATIVE_INFINITY;

  /** Anyone whom the models cannot judge may be the supervisor, and makes the verdict unknown. */
  check(present: Presence[], time: number, bridgeSeconds: number) {
    const verdict = present.length > 0 ? anyOf(present.map((one) => one.verdict)) : 'unknown';
    if (present.length > 0) {
      this.#lastOccupied = time;
    }
    const isOver = verdict === 'worn' || Math.abs(time - this.#lastOccupied) > bridgeSeconds;
    const finished = isOver ? this.lead : undefined;
    if (isOver) {
      this.lead = undefined;
    } else if (verdict === 'missing') {
      this.lead ??= Math.min(...present.map(({ track }) => track));
    }
    return { verdict, finished, box: hullOf(present.map(({ box }) => box)) };
  }
}
