import { serverOf, splitCameraUrl } from '@banksman/domain';
import type { StreamEnd } from '@banksman/video';

/** Some makes lock an account for half an hour after five wrong passwords. */
export const LOCKOUT_SECONDS = 30 * 60;
const MAX_REFUSALS = 3;
/** A refusal comes at once, so a stream that is silent for this long is not being refused. */
const TURN_SECONDS = 2;

/** One user and password at one address, which all the channels of a recorder share. */
export class Login {
  #isProven = false;
  #refusals = 0;
  #refusal: { end: StreamEnd; at: number } | undefined;
  #queue: Promise<void> = Promise.resolve();

  /** Allows one more try, because someone has just asked for it. */
  forgive(): void {
    this.#refusal = undefined;
  }

  /**
   * Streams take turns until the login has worked. If it keeps being refused, `connect` is not
   * called, and the answer is marked as `withheld`.
   */
  async use(connect: (accepted: () => void) => Promise<StreamEnd>, signal: AbortSignal) {
    const passOn = await this.#turn(signal);
    const refusal = this.#refusals >= MAX_REFUSALS ? this.#refusal : undefined;
    if (refusal && performance.now() - refusal.at < LOCKOUT_SECONDS * 1000) {
      passOn();
      return { ...refusal.end, withheld: true };
    }
    const turn = setTimeout(passOn, this.#isProven ? 0 : TURN_SECONDS * 1000);
    let wasAccepted = false;
    try {
      const end = await connect(() => {
        wasAccepted = true;
        this.#isProven = true;
        this.#refusals = 0;
        passOn();
      });
      // Streams may have been cut off because the password was changed.
      this.#isProven &&= !wasAccepted && !end.refusedLogin;
      if (end.refusedLogin) {
        this.#refusals += 1;
        this.#refusal = { end, at: performance.now() };
      }
      return { ...end, withheld: false };
    } finally {
      clearTimeout(turn);
      passOn();
    }
  }

  /** Waits for those before, unless the signal aborts. Returns what lets the next one go. */
  #turn(signal: AbortSignal): Promise<() => void> {
    const before = this.#queue;
    let passOn = () => {};
    const passed = new Promise<void>((resolve) => {
      passOn = resolve;
    });
    this.#queue = before.then(() => passed);
    return new Promise((resolve) => {
      const go = () => {
        signal.removeEventListener('abort', go);
        resolve(passOn);
      };
      signal.addEventListener('abort', go);
      void (signal.aborted ? go() : before.then(go));
    });
  }
}

export class Logins {
  readonly #known = new Map<string, Login>();

  of(url: string): Login {
    const parts = splitCameraUrl(url);
    const key = JSON.stringify([serverOf(parts), parts.user, parts.password]);
    const login = this.#known.get(key) ?? new Login();
    this.#known.set(key, login);
    return login;
  }
}
