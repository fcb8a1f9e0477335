import { isDeepStrictEqual } from 'node:util';
import type { SealedUrls, WatchedCamera } from '@banksman/db';
import {
  type Analyse,
  type CameraHealth,
  type Lessons,
  type OpenFault,
  zonesInForce,
} from '@banksman/domain';
import type { LivePictures } from '@banksman/queue';
import { log, type SecretBox } from '@banksman/service';
import type { Rules } from '@banksman/tracking';
import { Analyst, type Seen } from './analyst.ts';
import { Eyes } from './eyes.ts';
import { Feed } from './feed.ts';
import type { Logins } from './logins.ts';
import type { Outbox } from './outbox.ts';
import { Reach } from './reach.ts';
import { Recorder } from './recorder.ts';

export interface Surroundings {
  secrets: SecretBox;
  logins: Logins;
  media: string;
  analyse: Analyse;
  outbox: Outbox;
  live: LivePictures;
}

const NOTHING_SEEN: Seen = { breaches: [], exposure: [], coverage: [] };

function rulesOf({ zones, timeZone }: WatchedCamera, lessons: Lessons): Rules {
  return { zones: zonesInForce(zones), lessons, calendar: { timeZone, epoch: 0 } };
}

/** All that is known about one camera, from its streams to what it reports. */
export class Camera {
  readonly eyes = new Eyes();
  readonly #lease: number;
  readonly #outbox: Outbox;
  readonly #reach = new Reach();
  readonly #analyst: Analyst;
  readonly #recorder: Recorder;
  readonly #feed: Feed;
  #row: WatchedCamera;
  #sequence = 0;
  #lastFrameAt = Date.now() / 1000;
  #loggedProblem: string | null = null;

  constructor(row: WatchedCamera, lessons: Lessons, lease: number, around: Surroundings) {
    this.#row = row;
    this.#lease = lease;
    this.#outbox = around.outbox;
    this.eyes.follow(row);
    this.#recorder = new Recorder(around.media, row.id, () => this.#report(NOTHING_SEEN));
    this.#analyst = new Analyst(row.id, rulesOf(row, lessons), {
      ...around,
      eyesight: this.eyes.sight,
      onSeen: (seen) => this.#report(seen),
      onStep: ({ frame: { source }, time, isSub }, { moved, seeing }) => {
        const { people } = this.#analyst.watch;
        this.eyes.noteSeeing(seeing, time);
        this.#recorder.notePeople(people.length);
        this.#reach.note({ time, moved, people, source, isSub });
        this.#feed.needsMain = this.#reach.needsMain;
      },
    });
    this.#feed = new Feed(row, around.secrets, around.logins, {
      onPacket: (packet) => this.#recorder.add(packet),
      onKeyframe: () => this.eyes.noteKeyframe(),
      onLost: () => void this.#interrupt(),
      onFrame: (frame, time) => {
        this.#lastFrameAt = time;
        const isSub = this.#feed.stream === 'sub';
        this.#analyst.receive({ frame, time, isSub, decodedAt: performance.now() });
      },
    });
  }

  connectsTo({ sealedUrl, sealedSubUrl }: SealedUrls): boolean {
    const known = this.#row;
    return isDeepStrictEqual([sealedUrl, sealedSubUrl], [known.sealedUrl, known.sealedSubUrl]);
  }

  /** Takes a new name, time zone or zones, and keeps the streams and tracks. */
  follow(row: WatchedCamera, lessons: Lessons): void {
    this.#row = row;
    this.eyes.follow(row);
    this.#analyst.watch.follow(rulesOf(row, lessons));
  }

  /** Its state now, and its counts since the last call. */
  takeHealth(): CameraHealth {
    const { status, problem: whyOffline } = this.#feed.state;
    const unwatched: OpenFault | undefined = whyOffline
      ? { kind: 'offline', message: whyOffline, since: this.#lastFrameAt }
      : this.eyes.notSeeing;
    this.#logChange(unwatched?.message ?? null);
    const { counts, rates } = this.#analyst.tally.take();
    const notices = [this.#feed.notices, this.#reach.notices, this.#recorder.problem ?? []].flat();
    const { unjudgedShare } = this.#reach;
    return {
      status,
      problem: unwatched?.message ?? this.#analyst.problem,
      ...(this.#analyst.source ?? { width: null, height: null }),
      ...counts,
      readings: { stream: this.#feed.stream, ...rates, unjudgedShare, notices },
      faults: [unwatched ?? [], this.eyes.viewChanged ?? []].flat(),
    };
  }

  async close(): Promise<void> {
    await this.#feed.close();
    await this.#interrupt();
  }

  async #interrupt(): Promise<void> {
    await Promise.all([this.#analyst.interrupt(), this.#recorder.close()]);
    this.eyes.noteSeeing(true, 0);
    this.#report(NOTHING_SEEN);
  }

  #logChange(problem: string | null): void {
    if (problem !== this.#loggedProblem) {
      this.#loggedProblem = problem;
      log(`Camera "${this.#row.name}": ${problem ?? 'Pictures are coming in again.'}`);
    }
  }

  #report(seen: Seen): void {
    const entries = { ...seen, segments: this.#recorder.drain() };
    if (Object.values(entries).some((rows) => rows.length > 0)) {
      this.#outbox.send({
        ...entries,
        cameraId: this.#row.id,
        lease: this.#lease,
        sequence: ++this.#sequence,
        source: this.#analyst.source ?? { width: 0, height: 0 },
      });
    }
  }
}
