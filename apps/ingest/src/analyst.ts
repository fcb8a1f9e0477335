import {
  type Analyse,
  MAX_STEP_SECONDS,
  messageOf,
  type Observation,
  type Size,
  type SourcedFrame,
} from '@banksman/domain';
import { encodeJpeg } from '@banksman/pictures';
import type { LivePictures } from '@banksman/queue';
import { log, logFailure } from '@banksman/service';
import { type Eyesight, type Rules, type Step, Watch } from '@banksman/tracking';
import { Clearest } from './clearest.ts';
import { Sampler } from './sampler.ts';
import { Tally } from './tally.ts';

/** Exposure and coverage are sent this often. A violation's opening or end is sent at once. */
const OBSERVE_SECONDS = 5;
const LIVE_PICTURE_SIDE = 800;
/** A picture in which nothing moves is refreshed this often. */
const STILL_PICTURE_SECONDS = 1;
const OVERLOADED = 'This computer has too many cameras to keep up, so violations will be missed.';

export interface Arrival {
  frame: SourcedFrame;
  time: number;
  isSub: boolean;
  /** By `performance.now()`. */
  decodedAt: number;
}

export type Seen = Pick<Observation, 'breaches' | 'exposure' | 'coverage' | 'crops' | 'snapshots'>;

interface Means {
  analyse: Analyse;
  live: LivePictures;
  eyesight: Eyesight;
  onStep(arrival: Arrival, step: Step): void;
  onSeen(seen: Seen): void;
}

/** Takes one camera's frames through its watch. It has one in flight, and keeps only the newest. */
export class Analyst {
  readonly watch: Watch;
  readonly tally = new Tally();
  /** Why frames are not being analysed, or not in time. */
  problem: string | null = null;
  source: Size | undefined;
  readonly #cameraId: string;
  readonly #means: Means;
  readonly #sampler = new Sampler();
  readonly #clearest = new Clearest();
  #newest: Arrival | undefined;
  #working: Promise<void> | undefined;
  #time = 0;
  #observedAt = 0;
  #shownAt = 0;

  constructor(cameraId: string, rules: Rules, means: Means) {
    this.#cameraId = cameraId;
    this.#means = means;
    this.watch = new Watch(rules, means.analyse, means.eyesight);
  }

  receive(arrival: Arrival): void {
    const { frame, time } = arrival;
    // A decoder that takes over from another can begin a moment before that one ended.
    if (time <= this.#time && time > this.#time - MAX_STEP_SECONDS) {
      return;
    }
    // ffmpeg repeats the frames of a slow camera, and a repeat that is passed over is no loss.
    if (this.#newest && Buffer.compare(this.#newest.frame.pixels, frame.pixels) !== 0) {
      this.tally.counts.dropped += 1;
    }
    this.#time = time;
    this.#newest = arrival;
    this.#working ??= this.#work();
  }

  /** Ends every violation, because the picture has stopped. */
  async interrupt(): Promise<void> {
    this.#newest = undefined;
    await this.#working;
    this.watch.interrupt();
    this.#observe();
  }

  async #work(): Promise<void> {
    for (let arrival = this.#newest; arrival; arrival = this.#newest) {
      this.#newest = undefined;
      await this.#handle(arrival).catch((error) => {
        this.tally.counts.dropped += 1;
        this.problem = `Its pictures are not being analysed: ${messageOf(error)}.`;
        log(`Frames are not being analysed: ${messageOf(error)}`);
      });
    }
    this.#working = undefined;
  }

  async #handle(arrival: Arrival): Promise<void> {
    const { frame, time } = arrival;
    const tracksBefore = this.watch.trackCount;
    this.source = frame.source;
    const step = await this.watch.step(frame, time);
    const { analysed, eventful } = step;
    this.problem =
      performance.now() - arrival.decodedAt > MAX_STEP_SECONDS * 1000 ? OVERLOADED : null;
    this.tally.counts[analysed ? 'analysed' : 'skipped'] += 1;
    this.tally.counts.tracks += this.watch.trackCount - tracksBefore;
    this.#means.onStep(arrival, step);
    await this.#clearest
      .consider(frame, time, this.watch.glimpses, analysed)
      .catch(logFailure('Could not make a snapshot'));
    if (eventful || Math.abs(time - this.#observedAt) >= OBSERVE_SECONDS) {
      this.#observedAt = time;
      this.#observe();
    }
    if (analysed) {
      await this.#sampler
        .consider(frame, time, this.watch)
        .catch(logFailure('Could not take a crop'));
    }
    if (analysed || Math.abs(time - this.#shownAt) >= STILL_PICTURE_SECONDS) {
      this.#shownAt = time;
      this.#show(arrival).catch(logFailure('Could not pass on a live picture'));
    }
  }

  #observe(): void {
    const entries = this.watch.drain();
    const snapshots = this.#clearest.take(entries.breaches);
    this.#means.onSeen({ ...entries, snapshots, crops: this.#sampler.drain() });
  }

  async #show({ frame, time }: Arrival): Promise<void> {
    const { live } = this.#means;
    const { people } = this.watch;
    if (await live.isWanted(this.#cameraId)) {
      const jpeg = await encodeJpeg(frame, LIVE_PICTURE_SIDE);
      await live.publish({ cameraId: this.#cameraId, time, ...frame.source, people, jpeg });
    }
  }
}
