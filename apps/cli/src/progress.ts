const TERMINAL_MILLISECONDS = 100;
const LOG_MILLISECONDS = 10_000;
const ERASE_LINE = '\r\x1b[K';

/** One line on stderr that is rewritten on a terminal, and written now and then to a log. */
export class Progress {
  #shownAt = performance.now();

  /** Yields each item, showing how many are done. */
  static *over<Item>(items: Item[], what: string): Generator<Item> {
    const progress = new Progress();
    try {
      for (const [index, item] of items.entries()) {
        yield item;
        progress.show(`${index + 1} of ${items.length} ${what}`, (index + 1) / items.length);
      }
    } finally {
      progress.clear();
    }
  }

  show(text: string, share?: number): void {
    const { stderr } = process;
    if (
      performance.now() - this.#shownAt <
      (stderr.isTTY ? TERMINAL_MILLISECONDS : LOG_MILLISECONDS)
    ) {
      return;
    }
    this.#shownAt = performance.now();
    const line = share === undefined ? text : `${Math.min(100, Math.floor(share * 100))}%  ${text}`;
    stderr.write(stderr.isTTY ? ERASE_LINE + line : `${line}\n`);
  }

  /** Makes room for other output. */
  clear(): void {
    if (process.stderr.isTTY) {
      process.stderr.write(ERASE_LINE);
    }
  }
}
