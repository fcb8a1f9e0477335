import { type Box, type Frame, type Observation, shareInside } from '@banksman/domain';
import { clothesCrop } from '@banksman/pictures';
import type { Watch } from '@banksman/tracking';

/** A camera gives a crop no more often than this. */
const PAUSE_SECONDS = 1.5;
/** Someone who stays gives another after this long, and after twice as long each time. */
const FIRST_WAIT_SECONDS = 4;
const FORGET_SECONDS = 600;
const MIN_HEIGHT = 64;
const MAX_COVERED_SHARE = 0.3;

/** Takes crops of one camera's people now and then, to teach uniforms with. */
export class Sampler {
  readonly #tracks = new Map<number, { due: number; wait: number }>();
  #crops: NonNullable<Observation['crops']> = [];
  #takenAt = 0;

  async consider(frame: Frame, time: number, watch: Watch): Promise<void> {
    if (Math.abs(time - this.#takenAt) < PAUSE_SECONDS) {
      return;
    }
    const { people, everyone } = watch.inPlainView;
    const isClear = (box: Box) =>
      box[3] >= MIN_HEIGHT &&
      box[0] > 1 &&
      box[0] + box[2] < frame.width - 1 &&
      everyone.every((one) => one.box === box || shareInside(box, one.box) < MAX_COVERED_SHARE);
    const person = people.find(
      ({ track, box }) => time >= (this.#tracks.get(track)?.due ?? 0) && isClear(box),
    );
    if (!person) {
      return;
    }
    const wait = this.#tracks.get(person.track)?.wait ?? FIRST_WAIT_SECONDS;
    this.#tracks.set(person.track, { due: time + wait, wait: 2 * wait });
    this.#takenAt = time;
    const { jpeg, box } = await clothesCrop(frame, person.box, everyone);
    this.#crops.push({ track: person.track, box, jpeg: jpeg.toString('base64') });
    for (const [track, { due }] of this.#tracks) {
      if (time - due > FORGET_SECONDS) {
        this.#tracks.delete(track);
      }
    }
  }

  /** The crops taken since the last call. */
  drain() {
    return this.#crops.splice(0);
  }
}
