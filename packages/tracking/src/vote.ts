import type { Verdict } from '@banksman/domain';

const WINDOW_FRAMES = 7;
const MIN_VOTES = 3;
/** A verdict needs this many votes for each vote against it. */
const MAJORITY = 2.5;

/** One item's verdict on one track, by the frames in which it was last judged. */
export class Vote {
  readonly #recent: Verdict[] = [];

  cast(verdict: Verdict): void {
    this.#recent.push(verdict);
    if (this.#recent.length > WINDOW_FRAMES) {
      this.#recent.shift();
    }
  }

  get verdict(): Verdict {
    const worn = this.#count('worn');
    const missing = this.#count('missing');
    if (missing >= MIN_VOTES && missing >= MAJORITY * worn) {
      return 'missing';
    }
    return worn >= MIN_VOTES && worn >= MAJORITY * missing ? 'worn' : 'unknown';
  }

  /** Whether every recent frame gave the same known verdict, so that judging can slow down. */
  get settled(): boolean {
    return Math.max(this.#count('worn'), this.#count('missing')) === WINDOW_FRAMES;
  }

  #count(verdict: Verdict): number {
    return this.#recent.filter((vote) => vote === verdict).length;
  }
}
