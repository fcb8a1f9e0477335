import { MIN_JUDGED_HEIGHT } from '@banksman/domain';

/** Of recent person-time. A stray figure on the horizon is not worth the main stream's cost. */
const MAX_SMALL_SHARE = 0.25;
const MIN_SMALL_SECONDS = 1.5;
const MEMORY_SECONDS = 30;
/** A camera that has had far people is likely to have more. */
const HOLD_SECONDS = 300;
/** What keeps moving and is never found may be people too small to find. */
const LOOK = { afterUnexplainedSeconds: 5, forSeconds: 10, everySeconds: 300 };

export interface Moment {
  time: number;
  moved: boolean;
  /** Of the people under a rule, as they would be in the sub stream's pixels. */
  heights: number[];
  anyone: boolean;
}

/** Keeps to a camera's sub stream while its people are large enough in it. */
export class StreamChoice {
  #time = Number.NaN;
  #seconds = { all: 0, small: 0, unexplained: 0 };
  #mainUntil = Number.NEGATIVE_INFINITY;
  #lookedAt = Number.NEGATIVE_INFINITY;

  get needsMain(): boolean {
    const left = this.#mainUntil - this.#time;
    return left > 0 && left <= HOLD_SECONDS + 1;
  }

  note({ time, moved, heights, anyone }: Moment): void {
    const step = Math.min(1, Math.abs(time - this.#time)) || 0;
    const kept = Math.exp(-step / MEMORY_SECONDS);
    const smallNow = heights.filter((height) => height < MIN_JUDGED_HEIGHT).length;
    const all = this.#seconds.all * kept + step * heights.length;
    const small = this.#seconds.small * kept + step * smallNow;
    const unexplained = anyone ? 0 : this.#seconds.unexplained * kept + step * Number(moved);
    this.#seconds = { all, small, unexplained };
    this.#time = time;
    const mayLook = !this.needsMain && Math.abs(time - this.#lookedAt) >= LOOK.everySeconds;
    if (smallNow > 0 && small >= MIN_SMALL_SECONDS && small > MAX_SMALL_SHARE * all) {
      this.#mainUntil = time + HOLD_SECONDS;
    } else if (mayLook && unexplained >= LOOK.afterUnexplainedSeconds) {
      this.#lookedAt = time;
      this.#mainUntil = time + LOOK.forSeconds;
    }
  }
}
