import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { UserError } from '@banksman/domain';
import { log, pause, type ServiceName, type ServiceReport } from '@banksman/service';

const FIRST_RESTART_SECONDS = 0.5;
const LONGEST_RESTART_SECONDS = 10;
/** A service that ran this long was healthy, so it is restarted at once. */
const HEALTHY_SECONDS = 30;
const KILL_SECONDS = 8;

/** One service in a process of its own, which is started again whenever it ends. */
export class Supervised {
  /** Settles when the first start has succeeded or failed. */
  readonly ready: Promise<void>;
  readonly #name: ServiceName;
  readonly #environment: NodeJS.ProcessEnv;
  readonly #stopping = new AbortController();
  readonly #loop: Promise<void>;
  #child: ChildProcess;

  constructor(name: ServiceName, environment: NodeJS.ProcessEnv) {
    this.#name = name;
    this.#environment = environment;
    this.#child = this.#fork();
    this.ready = this.#started();
    this.#loop = this.ready.then(
      () => this.#keepRunning(),
      () => {},
    );
  }

  async close(): Promise<void> {
    this.#stopping.abort();
    const timer = setTimeout(() => this.#child.kill('SIGKILL'), KILL_SECONDS * 1000);
    this.#child.kill();
    await Promise.all([this.#exited(), this.#loop]);
    clearTimeout(timer);
  }

  #fork(): ChildProcess {
    // Detached, so that Ctrl-C reaches the supervisor alone and it can stop the services in order.
    return fork(fileURLToPath(import.meta.resolve(`@banksman/${this.#name}`)), {
      env: this.#environment,
      detached: true,
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    });
  }

  async #exited(): Promise<string> {
    if (this.#child.exitCode === null && this.#child.signalCode === null) {
      await once(this.#child, 'exit');
    }
    return this.#child.signalCode ?? `exit code ${this.#child.exitCode}`;
  }

  async #started(): Promise<void> {
    const report: ServiceReport = await Promise.race([
      once(this.#child, 'message').then(([message]) => message),
      this.#exited().then((problem) => ({ ready: false, problem })),
    ]);
    if (!report.ready) {
      throw new UserError(`The ${this.#name} service could not start: ${report.problem}`);
    }
  }

  async #keepRunning(): Promise<void> {
    const { signal } = this.#stopping;
    let delay = FIRST_RESTART_SECONDS;
    for (;;) {
      const since = performance.now();
      const cause = await this.#exited();
      const wasHealthy = performance.now() - since > HEALTHY_SECONDS * 1000;
      delay = wasHealthy ? FIRST_RESTART_SECONDS : Math.min(2 * delay, LONGEST_RESTART_SECONDS);
      if (!signal.aborted) {
        log(`The ${this.#name} service ended (${cause}). Starting it again.`);
      }
      await pause(delay, signal);
      if (signal.aborted) {
        return;
      }
      this.#child = this.#fork();
      await this.#started().catch((error) => signal.aborted || log(error.message));
    }
  }
}
