import { rm } from 'node:fs/promises';
import { QUALITIES, renderVideo, type Scratch, type Showing } from '@banksman/evidence';
import { pause } from '@banksman/service';
import pLimit from 'p-limit';
import { HttpError } from './errors.ts';

const AT_ONCE = 2;
const MAX_WAITING = 20;
/** A browser fetches a video in parts, for as long as someone seeks about in it. */
const KEPT_SECONDS = 120;
const MAX_KEPT = 30;

/** Makes the videos that browsers play, when they are asked for, and keeps each for a while. */
export class Player {
  readonly #scratch: Scratch;
  readonly #limit = pLimit(AT_ONCE);
  /** The least lately used first. */
  readonly #kept = new Map<string, { file: Promise<string>; usedAt: number }>();

  constructor(scratch: Scratch) {
    this.#scratch = scratch;
  }

  /** `subject` names whose footage it is. Returns the path of an MP4. */
  async fileOf(subject: string, { footage, treatment }: Showing): Promise<string> {
    const key = JSON.stringify([subject, footage.span, treatment.masks, !treatment.findFaces]);
    const render = (file: string) => renderVideo(file, footage, treatment, QUALITIES.playback);
    const file = this.#kept.get(key)?.file ?? this.inTurn(() => this.#scratch.make(render));
    this.#kept.delete(key);
    this.#kept.set(key, { file, usedAt: performance.now() });
    file.catch(() => this.#kept.delete(key));
    return file;
  }

  /** Runs something that decodes video, a few at a time. */
  async inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#limit.pendingCount >= MAX_WAITING) {
      throw new HttpError(503, 'Too many videos are being prepared. Try again in a moment.');
    }
    return this.#limit(work);
  }

  async forgetOld(): Promise<void> {
    for (const [key, { file, usedAt }] of this.#kept) {
      if (this.#kept.size > MAX_KEPT || performance.now() - usedAt > KEPT_SECONDS * 1000) {
        this.#kept.delete(key);
        // One that is still being made has a request waiting for it, which needs a moment to open it.
        file.then((path) => pause(1).then(() => rm(path, { force: true }))).catch(() => {});
      }
    }
  }
}
