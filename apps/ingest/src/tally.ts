import type { CameraCounts, Readings } from '@banksman/domain';

const RATE_SECONDS = 10;

function noCounts(): CameraCounts {
  return { analysed: 0, skipped: 0, dropped: 0, tracks: 0 };
}

/** Counts one camera's frames, and gives their recent rates. */
export class Tally {
  counts = noCounts();
  #takenAt = performance.now();
  #recent: (CameraCounts & { seconds: number })[] = [];

  /** The counts since the last call. */
  take(): {
    counts: CameraCounts;
    rates: Pick<Readings, `${'watched' | 'analysed' | 'dropped'}Rate`>;
  } {
    const { counts } = this;
    const seconds = (performance.now() - this.#takenAt) / 1000;
    this.counts = noCounts();
    this.#takenAt = performance.now();
    this.#recent = [...this.#recent, { ...counts, seconds }].slice(-RATE_SECONDS);
    const sum = (key: keyof CameraCounts | 'seconds') =>
      this.#recent.reduce((total, one) => total + one[key], 0);
    const rate = (count: number) => Math.round((10 * count) / sum('seconds')) / 10 || 0;
    const rates = {
      watchedRate: rate(sum('analysed') + sum('skipped')),
      analysedRate: rate(sum('analysed')),
      droppedRate: rate(sum('dropped')),
    };
    return { counts, rates };
  }
}
