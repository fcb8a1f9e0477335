import { deserialize, serialize } from 'node:v8';
import type { LivePicture } from '@banksman/domain';
import type { FrameStore } from './frame-store.ts';

const KEPT_SECONDS = 3;

/** Each camera's latest picture, made only while someone wants it. */
export class LivePictures {
  readonly #store: FrameStore;

  constructor(store: FrameStore) {
    this.#store = store;
  }

  /** Asks for a camera's pictures for the next few seconds. */
  want(cameraId: string): Promise<void> {
    return this.#store.put(`wanted-${cameraId}`, Buffer.of(1), KEPT_SECONDS);
  }

  async isWanted(cameraId: string): Promise<boolean> {
    return (await this.#store.get(`wanted-${cameraId}`)) !== undefined;
  }

  publish(picture: LivePicture): Promise<void> {
    return this.#store.put(`live-${picture.cameraId}`, serialize(picture), KEPT_SECONDS);
  }

  async latest(cameraId: string): Promise<LivePicture | undefined> {
    const bytes = await this.#store.get(`live-${cameraId}`);
    return bytes && deserialize(bytes);
  }
}
