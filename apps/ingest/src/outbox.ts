import type { Observation } from '@banksman/domain';
import { logFailure, pause } from '@banksman/service';

const RETRY_SECONDS = 1;

interface Queue {
  add(observation: Observation): Promise<void>;
}

/**
 * Holds observations, in order, until the queue has taken them. It stays small: while the queue is
 * down nothing is analysed either.
 */
export class Outbox {
  readonly #queue: Queue;
  #sent: Promise<void> = Promise.resolve();

  constructor(queue: Queue) {
    this.#queue = queue;
  }

  send(observation: Observation): void {
    this.#sent = this.#sent.then(() => this.#deliver(observation));
  }

  close(): Promise<void> {
    return this.#sent;
  }

  async #deliver(observation: Observation): Promise<void> {
    for (;;) {
      try {
        return await this.#queue.add(observation);
      } catch (error) {
        logFailure('Holding observations until the queue answers')(error);
        await pause(RETRY_SECONDS);
      }
    }
  }
}
