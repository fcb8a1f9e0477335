import { setTimeout } from 'node:timers/promises';
import { logFailure } from './log.ts';

/** Ends a long-lived part, and waits until it has ended. */
export type Stop = () => Promise<void>;

/** Waits for a time, or until the signal aborts. */
export async function pause(seconds: number, signal?: AbortSignal): Promise<void> {
  await setTimeout(seconds * 1000, undefined, { signal }).catch(() => {});
}

/** Does a task now and after every pause. A failure is logged as `failure`, and it goes on. */
export function repeat(
  failure: string,
  seconds: number,
  task: (signal: AbortSignal) => Promise<unknown>,
): Stop {
  const stopping = new AbortController();
  const loop = (async () => {
    while (!stopping.signal.aborted) {
      await task(stopping.signal).catch(
        (error) => stopping.signal.aborted || logFailure(failure)(error),
      );
      await pause(seconds, stopping.signal);
    }
  })();
  return () => {
    stopping.abort();
    return loop;
  };
}

/** Stops parts in the reverse of the order in which they were started. */
export class Parts {
  readonly #stops: (() => unknown)[] = [];

  add(stop: () => unknown): void {
    this.#stops.push(stop);
  }

  /** Adds something that has a `close`, and returns it. */
  own<Part extends { close(): unknown }>(part: Part): Part {
    this.add(() => part.close());
    return part;
  }

  async close(): Promise<void> {
    for (const stop of this.#stops.splice(0).reverse()) {
      await Promise.resolve().then(stop).catch(logFailure('Could not stop cleanly'));
    }
  }
}
