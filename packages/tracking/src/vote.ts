import { type Chances, type Subject, UNSEEN, type Verdict, verdictOf } from '@banksman/domain';

const WINDOW_FRAMES = 7;
/** The chances of having seen the item must add up to this: three clear frames, or more dim ones. */
const MIN_SEEN = 2.4;

/**
 * One item's verdict on one track, from the frames in which it was last judged. Their chances are
 * averaged, not multiplied: frames a moment apart repeat each other's mistakes.
 */
export class Vote {
  readonly #item: Subject;
  #recent: Chances[] = [];
  verdict: Verdict = 'unknown';

  constructor(item: Subject) {
    this.#item = item;
  }

  cast(chances = UNSEEN): void {
    this.#recent = [...this.#recent, chances].slice(-WINDOW_FRAMES);
    const worn = this.#total('worn');
    const missing = this.#total('missing');
    const seen = worn + missing;
    const wasSeen = this.#recent.some((one) => verdictOf(this.#item, one) !== 'unknown');
    this.verdict =
      wasSeen && seen >= MIN_SEEN
        ? verdictOf(this.#item, { worn: worn / seen, missing: missing / seen })
        : 'unknown';
  }

  /** Whether every recent frame gave the same known verdict, so that judging can slow down. */
  get settled(): boolean {
    const agreeing = this.#recent.filter((one) => verdictOf(this.#item, one) === this.verdict);
    return this.verdict !== 'unknown' && agreeing.length === WINDOW_FRAMES;
  }

  /** Whether the last frame abstained. */
  get idle(): boolean {
    const { worn, missing } = this.#recent.at(-1) ?? UNSEEN;
    return worn + missing === 0;
  }

  #total(state: keyof Chances): number {
    return this.#recent.reduce((sum, chances) => sum + chances[state], 0);
  }
}
