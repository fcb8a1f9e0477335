import { isDeepStrictEqual } from 'node:util';
import type { Analyse } from '@banksman/domain';
import { log, repeat, type Stop } from '@banksman/service';
import { type ModelFiles, type ModelStore, Vision } from '@banksman/vision';

const CHECK_SECONDS = 1;

/** The installed models. New ones are loaded beside the old, so that no frame goes unanswered. */
export class CurrentVision {
  readonly close: Stop;
  #vision: Vision;
  #files: ModelFiles;
  readonly #running = new Set<Promise<unknown>>();

  private constructor(store: ModelStore, files: ModelFiles, vision: Vision) {
    this.#files = files;
    this.#vision = vision;
    this.close = repeat('Kept the models in use', CHECK_SECONDS, async () =>
      this.#switchTo(await store.files()),
    );
  }

  static async load(store: ModelStore): Promise<CurrentVision> {
    const files = await store.files();
    return new CurrentVision(store, files, await Vision.load(files));
  }

  get provider(): string {
    return this.#vision.provider;
  }

  get embedder(): string {
    return this.#vision.embedder;
  }

  readonly analyse: Analyse = (frame, question) => {
    const answer = this.#vision.analyse(frame, question);
    this.#running.add(answer);
    return answer.finally(() => this.#running.delete(answer));
  };

  async #switchTo(files: ModelFiles): Promise<void> {
    if (isDeepStrictEqual(files, this.#files)) {
      return;
    }
    // Files that fail to load are tried once, not every second.
    this.#files = files;
    const old = this.#vision;
    this.#vision = await Vision.load(files);
    log(`Now using ${Object.values(files).join(' and ')}`);
    await Promise.allSettled(this.#running);
    await old.close();
  }
}
