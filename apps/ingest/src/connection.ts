import { type Camera, messageOf, type SourcedFrame } from '@banksman/domain';
import { log, pause } from '@banksman/service';
import { type StreamEnd, streamCamera } from '@banksman/video';

const FIRST_RETRY_SECONDS = 1;
const LONGEST_RETRY_SECONDS = 15;
/** Some makes lock an account for half an hour after a handful of wrong passwords. */
const REFUSED_LOGIN_RETRY_SECONDS = 30 * 60;

interface Listener {
  onFrame(frame: SourcedFrame): void;
  onLost(): Promise<void>;
}

/** Keeps one camera's stream open, and reconnects whenever it ends. */
export class Connection {
  status: Camera['status'] = 'connecting';
  problem: string | null = null;
  readonly #name: string;
  readonly #stopping = new AbortController();
  readonly #loop: Promise<void>;

  constructor(name: string, url: () => string, listener: Listener) {
    this.#name = name;
    this.#loop = this.#run(url, listener);
  }

  close(): Promise<void> {
    this.#stopping.abort();
    return this.#loop;
  }

  async #run(url: () => string, listener: Listener): Promise<void> {
    const { signal } = this.#stopping;
    let retrySeconds = FIRST_RETRY_SECONDS;
    const onFrame = (frame: SourcedFrame) => {
      retrySeconds = FIRST_RETRY_SECONDS;
      this.#set('online', null);
      listener.onFrame(frame);
    };
    while (!signal.aborted) {
      let end: StreamEnd;
      try {
        end = await streamCamera(url(), onFrame, signal);
      } catch (error) {
        end = { message: messageOf(error), refusedLogin: false };
      }
      if (!signal.aborted) {
        this.#set('offline', end.message);
      }
      await listener.onLost();
      await pause(end.refusedLogin ? REFUSED_LOGIN_RETRY_SECONDS : retrySeconds, signal);
      retrySeconds = Math.min(2 * retrySeconds, LONGEST_RETRY_SECONDS);
    }
  }

  #set(status: Camera['status'], problem: string | null): void {
    if (problem !== this.problem) {
      log(`Camera "${this.#name}": ${problem ?? 'Pictures are coming in again.'}`);
    }
    this.status = status;
    this.problem = problem;
  }
}
