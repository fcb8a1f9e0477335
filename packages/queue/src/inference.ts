import { randomUUID } from 'node:crypto';
import {
  type Analyse,
  type Frame,
  messageOf,
  type Question,
  type Sighting,
  type Size,
} from '@banksman/domain';
import { pause, type ServiceSettings } from '@banksman/service';
import type { FrameStore } from './frame-store.ts';
import { type Consumer, Jobs, type Producer } from './jobs.ts';

const MAX_BATCH_FRAMES = 16;
/** A job costs a third as much as a frame's analysis, so frames gather between jobs. */
const GATHER_SECONDS = { cameras: 0.08, errands: 0 };
const POLL_SECONDS = 0.01;
/** A frame that has waited this long is of no more use. */
const PATIENCE_SECONDS = 4;
const PATIENT_ATTEMPTS = 6;

interface InferenceJob {
  answerKey: string;
  frames: (Size & { key: string; question: Question })[];
}

type Answer = { people: Sighting[] } | { problem: string };

interface Request {
  frame: Frame;
  question: Question;
  resolve(people: Sighting[]): void;
  reject(error: unknown): void;
}

const inference = new Jobs<InferenceJob>('inference', { durable: false, removeOnFail: true });

/**
 * Sends frames to the workers, oldest request first and many cameras to a job. Frames and answers
 * both pass through the frame store, which costs far less than a job's payload or a reply job.
 */
export class InferenceClient {
  readonly #jobs: Producer<InferenceJob>;
  readonly #store: FrameStore;
  readonly #waiting: Request[] = [];
  readonly #gatherSeconds: number;
  #freeWorkers: number;
  #gathering = false;

  private constructor(
    jobs: Producer<InferenceJob>,
    store: FrameStore,
    workers: number,
    gatherSeconds: number,
  ) {
    this.#gatherSeconds = gatherSeconds;
    this.#jobs = jobs;
    this.#store = store;
    this.#freeWorkers = workers;
  }

  /** Errands have one job out at a time, which leaves most of the workers' time to the cameras. */
  static async open(
    settings: ServiceSettings,
    store: FrameStore,
    purpose: 'cameras' | 'errands',
  ): Promise<InferenceClient> {
    // One job more than there are workers keeps each busy while its answer travels.
    const jobs = purpose === 'cameras' ? settings.BANKSMAN_WORKERS + 1 : 1;
    return new InferenceClient(
      await inference.producer(settings),
      store,
      jobs,
      GATHER_SECONDS[purpose],
    );
  }

  readonly analyse: Analyse = (frame, question) =>
    new Promise((resolve, reject) => {
      this.#waiting.push({ frame, question, resolve, reject });
      void this.#dispatch();
    });

  /** For long work, which must outlast a worker's restart or a spell of overload. */
  readonly analysePatiently: Analyse = async (frame, question) => {
    for (let attempt = 1; attempt < PATIENT_ATTEMPTS; attempt++) {
      const people = await this.analyse(frame, question).catch(() => undefined);
      if (people) {
        return people;
      }
    }
    return this.analyse(frame, question);
  };

  close(): Promise<void> {
    return this.#jobs.close();
  }

  async #dispatch(): Promise<void> {
    if (this.#gathering || this.#freeWorkers === 0 || this.#waiting.length === 0) {
      return;
    }
    this.#freeWorkers -= 1;
    this.#gathering = true;
    void this.#settle(this.#waiting.splice(0, MAX_BATCH_FRAMES));
    await pause(this.#gatherSeconds);
    this.#gathering = false;
    void this.#dispatch();
  }

  async #settle(batch: Request[]): Promise<void> {
    const answers = await this.#ask(batch).catch((error) =>
      batch.map((): Answer => ({ problem: messageOf(error) })),
    );
    for (const [index, answer] of answers.entries()) {
      if ('people' in answer) {
        batch[index]?.resolve(answer.people);
      } else {
        batch[index]?.reject(new Error(answer.problem));
      }
    }
    this.#freeWorkers += 1;
    void this.#dispatch();
  }

  async #ask(batch: Request[]): Promise<Answer[]> {
    const id = randomUUID();
    const deadline = performance.now() + PATIENCE_SECONDS * 1000;
    const frames = await Promise.all(
      batch.map(async ({ frame: { width, height, pixels }, question }, index) => {
        const key = `frame-${id}-${index}`;
        await this.#store.put(key, pixels, PATIENCE_SECONDS);
        return { key, width, height, question };
      }),
    );
    const answerKey = `answer-${id}`;
    try {
      await this.#jobs.add({ answerKey, frames });
      while (performance.now() < deadline) {
        await pause(POLL_SECONDS);
        const answer = await this.#store.get(answerKey);
        if (answer) {
          return JSON.parse(answer.toString());
        }
      }
      throw new Error('no worker answered');
    } finally {
      const keys = [answerKey, ...frames.map(({ key }) => key)];
      await Promise.all(keys.map((key) => this.#store.remove(key)));
    }
  }
}

/** Answers inference jobs. A frame that fails costs the others in its job nothing. */
export function serveInference(
  settings: ServiceSettings,
  store: FrameStore,
  analyse: Analyse,
): Promise<Consumer> {
  return inference.consumer(settings, async ({ answerKey, frames }) => {
    const answers: Answer[] = [];
    for (const { key, width, height, question } of frames) {
      try {
        const pixels = await store.get(key);
        answers.push(
          pixels
            ? { people: await analyse({ width, height, pixels }, question) }
            : { problem: 'the workers are too far behind' },
        );
      } catch (error) {
        answers.push({ problem: messageOf(error) });
      }
    }
    await store.put(answerKey, Buffer.from(JSON.stringify(answers)), PATIENCE_SECONDS);
  });
}
