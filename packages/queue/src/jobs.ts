import { logFailure, type ServiceSettings } from '@banksman/service';
import {
  type BackendFactory,
  createPostgresBackend,
  createRedisBackend,
  type IQueueBackend,
  type JobsOptions,
  withBackend,
} from 'bullmq';
import { redisPrefix } from './redis.ts';

/** A dead worker's job is taken up again after about this long. Every job is far shorter. */
const LOCK_MILLISECONDS = 10_000;
/** Nothing reads BullMQ's own events. */
const KEPT_EVENTS = 100;

export interface Producer<Data> {
  add(data: Data): Promise<void>;
  close(): Promise<void>;
}

export interface Consumer {
  close(): Promise<void>;
}

function backendOf(settings: ServiceSettings, durable: boolean) {
  // A job that may be lost in a crash need not wait for a slow disk.
  const commits = durable ? {} : { options: '-c synchronous_commit=off' };
  const [factory, options] = settings.REDIS_URL
    ? [
        createRedisBackend,
        { connection: { url: settings.REDIS_URL }, prefix: redisPrefix(settings) },
      ]
    : [
        createPostgresBackend,
        {
          connection: {
            connectionString: settings.DATABASE_URL,
            migrate: true,
            max: 2,
            ...commits,
          },
        },
      ];
  return { ...withBackend(factory as unknown as BackendFactory<IQueueBackend, object>), options };
}

/** One BullMQ queue, on Redis if there is one and otherwise on Postgres. */
export class Jobs<Data> {
  readonly #name: string;
  readonly #options: JobsOptions;
  readonly #durable: boolean;

  constructor(name: string, { durable, ...options }: JobsOptions & { durable: boolean }) {
    this.#durable = durable;
    this.#name = name;
    this.#options = { removeOnComplete: true, ...options };
  }

  async producer(settings: ServiceSettings): Promise<Producer<Data>> {
    const { Queue, options } = backendOf(settings, this.#durable);
    const queue = new Queue(this.#name, {
      ...options,
      defaultJobOptions: this.#options,
      streams: { events: { maxLen: KEPT_EVENTS } },
    });
    queue.on('error', logFailure('The queue does not answer'));
    await queue.waitUntilReady();
    return {
      add: async (data) => void (await queue.add(this.#name, data)),
      close: () => queue.close(),
    };
  }

  async consumer(
    settings: ServiceSettings,
    work: (data: Data) => Promise<void>,
  ): Promise<Consumer> {
    const { Worker, options } = backendOf(settings, this.#durable);
    const worker = new Worker<Data>(this.#name, (job) => work(job.data), {
      ...options,
      lockDuration: LOCK_MILLISECONDS,
      stalledInterval: LOCK_MILLISECONDS / 2,
      maxStalledCount: this.#options.attempts ?? 1,
      runRetryDelay: 1000,
    });
    worker.on('error', logFailure('The queue does not answer'));
    worker.on('failed', (_, error) => logFailure(`A job of ${this.#name} failed`)(error));
    await worker.waitUntilReady();
    return worker;
  }
}
