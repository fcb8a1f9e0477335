import type { WatchedCamera } from '@banksman/db';
import {
  type Analyse,
  type CameraCounts,
  type CameraHealth,
  MAX_STEP_SECONDS,
  messageOf,
  type Size,
  type SourcedFrame,
} from '@banksman/domain';
import { encodeJpeg } from '@banksman/pictures';
import type { LivePictures } from '@banksman/queue';
import { log, logFailure, type SecretBox } from '@banksman/service';
import { type Rules, Watch } from '@banksman/tracking';
import { Connection } from './connection.ts';
import type { Outbox } from './outbox.ts';
import { Sampler } from './sampler.ts';

/** Exposure and coverage are sent this often. A violation's opening or end is sent at once. */
const OBSERVE_SECONDS = 5;
const LIVE_PICTURE_SIDE = 800;
const SNAPSHOT_SIDE = 1920;
/** A picture in which nothing moves is refreshed this often. */
const STILL_PICTURE_SECONDS = 1;
const OVERLOADED = 'This computer has too many cameras to keep up, so violations will be missed.';

export interface Surroundings {
  secrets: SecretBox;
  analyse: Analyse;
  outbox: Outbox;
  live: LivePictures;
}

interface Arrival {
  frame: SourcedFrame;
  time: number;
}

/** All that is known about one camera. It has one frame in flight, and keeps only the newest. */
export class Camera {
  readonly #id: string;
  readonly #lease: number;
  readonly #surroundings: Surroundings;
  readonly #watch: Watch;
  readonly #connection: Connection;
  readonly #sampler = new Sampler();
  #newest: Arrival | undefined;
  #working: Promise<void> | undefined;
  #source: Size | undefined;
  #counts = noCounts();
  #fault: string | null = null;
  #sequence = 0;
  #observedAt = 0;
  #shownAt = 0;

  constructor(
    { id, name, sealedUrl }: WatchedCamera,
    rules: Rules,
    lease: number,
    surroundings: Surroundings,
  ) {
    this.#id = id;
    this.#lease = lease;
    this.#surroundings = surroundings;
    this.#watch = new Watch(rules, surroundings.analyse);
    this.#connection = new Connection(name, () => surroundings.secrets.open(sealedUrl), {
      onFrame: (frame) => this.#receive(frame),
      onLost: () => this.#interrupt(),
    });
  }

  follow(rules: Rules): void {
    this.#watch.follow(rules);
  }

  /** Its state now, and its counts since the last call. */
  takeHealth(): CameraHealth {
    const { status, problem } = this.#connection;
    const counts = this.#counts;
    this.#counts = noCounts();
    const size = this.#source ?? { width: null, height: null };
    return { status, problem: problem ?? this.#fault, ...size, ...counts };
  }

  close(): Promise<void> {
    return this.#connection.close();
  }

  #receive(frame: SourcedFrame): void {
    // ffmpeg repeats the frames of a slow camera, and a repeat that is passed over is no loss.
    if (this.#newest && Buffer.compare(this.#newest.frame.pixels, frame.pixels) !== 0) {
      this.#counts.dropped += 1;
    }
    this.#newest = { frame, time: Date.now() / 1000 };
    this.#source = frame.source;
    this.#working ??= this.#work();
  }

  async #work(): Promise<void> {
    for (let arrival = this.#newest; arrival; arrival = this.#newest) {
      this.#newest = undefined;
      await this.#handle(arrival).catch((error) => {
        this.#counts.dropped += 1;
        this.#fault = `Its pictures are not being analysed: ${messageOf(error)}.`;
        log(`Frames are not being analysed: ${messageOf(error)}`);
      });
    }
    this.#working = undefined;
  }

  async #handle(arrival: Arrival): Promise<void> {
    const tracksBefore = this.#watch.trackCount;
    const { analysed, eventful } = await this.#watch.step(arrival.frame, arrival.time);
    this.#fault = Date.now() / 1000 - arrival.time > MAX_STEP_SECONDS ? OVERLOADED : null;
    this.#counts[analysed ? 'analysed' : 'skipped'] += 1;
    this.#counts.tracks += this.#watch.trackCount - tracksBefore;
    if (eventful || Math.abs(arrival.time - this.#observedAt) >= OBSERVE_SECONDS) {
      this.#observedAt = arrival.time;
      await this.#observe(arrival.frame);
    }
    if (analysed) {
      await this.#sampler
        .consider(arrival.frame, arrival.time, this.#watch)
        .catch(logFailure('Could not take a crop'));
    }
    if (analysed || Math.abs(arrival.time - this.#shownAt) >= STILL_PICTURE_SECONDS) {
      this.#shownAt = arrival.time;
      this.#show(arrival).catch(logFailure('Could not pass on a live picture'));
    }
  }

  async #interrupt(): Promise<void> {
    this.#newest = undefined;
    await this.#working;
    this.#watch.interrupt();
    await this.#observe();
  }

  async #observe(frame?: SourcedFrame): Promise<void> {
    const entries = { ...this.#watch.drain(), crops: this.#sampler.drain() };
    if (!this.#source || Object.values(entries).every((rows) => rows.length === 0)) {
      return;
    }
    const jpeg =
      frame && entries.breaches.some((breach) => breach.isNew)
        ? await encodeJpeg(frame, SNAPSHOT_SIDE).catch(logFailure('Could not make a snapshot'))
        : undefined;
    this.#surroundings.outbox.send({
      ...entries,
      cameraId: this.#id,
      lease: this.#lease,
      sequence: ++this.#sequence,
      source: this.#source,
      snapshot: jpeg?.toString('base64'),
    });
  }

  async #show({ frame, time }: Arrival): Promise<void> {
    const { live } = this.#surroundings;
    const { people } = this.#watch;
    if (await live.isWanted(this.#id)) {
      const jpeg = await encodeJpeg(frame, LIVE_PICTURE_SIDE);
      await live.publish({ cameraId: this.#id, time, ...frame.source, people, jpeg });
    }
  }
}

function noCounts(): CameraCounts {
  return { analysed: 0, skipped: 0, dropped: 0, tracks: 0 };
}
