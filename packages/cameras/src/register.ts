import {
  addCamera,
  changeCamera,
  changingCameras,
  type Database,
  findCamera,
  registeredCameras,
  removeCamera,
  type Streams,
} from '@banksman/db';
import {
  blackOut,
  type Camera,
  type CameraAddress,
  type CameraChange,
  type Mask,
  masksOf,
  type NewCamera,
  type Source,
  type Trial,
  UserError,
} from '@banksman/domain';
import { encodeJpeg } from '@banksman/pictures';
import type { SecretBox } from '@banksman/service';
import { probeCamera } from '@banksman/video';
import { locate, streamsOf } from './source.ts';

const TRIAL_PICTURE_SIDE = 640;

async function tryStream(stream: Trial['stream'], { secret, shown }: CameraAddress, masks: Mask[]) {
  const probed = await probeCamera(secret);
  if ('message' in probed) {
    const trial: Trial = { stream, url: shown, problem: probed.message, video: null };
    return { trial, refusedLogin: probed.refusedLogin };
  }
  const { codec, fps, frame } = probed;
  blackOut(frame, masks);
  const jpeg = await encodeJpeg(frame, TRIAL_PICTURE_SIDE);
  const picture = `data:image/jpeg;base64,${jpeg.toString('base64')}`;
  const video = { codec, fps, ...frame.source, picture };
  return { trial: { stream, url: shown, problem: null, video }, refusedLogin: false };
}

/** Adds, changes, removes and tests cameras, for the API and the command line alike. */
export class Register {
  readonly #sql: Database;
  readonly #secrets: SecretBox;

  constructor(sql: Database, secrets: SecretBox) {
    this.#sql = sql;
    this.#secrets = secrets;
  }

  async add({ name, siteId, ...source }: NewCamera): Promise<Camera | undefined> {
    const streams = await this.#streams(source);
    const id = await changingCameras(this.#sql, (sql) =>
      addCamera(sql, this.#secrets, { name, siteId, streams }),
    );
    return findCamera(this.#sql, id);
  }

  /** Nothing if there is no such camera. */
  async change(id: string, { name, siteId, paused, ...source }: CameraChange) {
    if (!(await findCamera(this.#sql, id))) {
      return undefined;
    }
    const isMoved = Object.values(source).some((value) => value !== undefined);
    const streams = isMoved ? await this.#streams(source, id) : undefined;
    await changingCameras(this.#sql, (sql) =>
      changeCamera(sql, this.#secrets, id, { name, siteId, paused, streams }),
    );
    return findCamera(this.#sql, id);
  }

  /** False if there is no such camera. */
  remove(id: string): Promise<boolean> {
    return changingCameras(this.#sql, (sql) => removeCamera(sql, id));
  }

  /** Tries a source's streams. With `id`, it is a change to that camera. */
  async test(source: Source, id?: string): Promise<Trial[]> {
    const { main, sub } = await this.#streams(source, id);
    const masks = masksOf((id && (await findCamera(this.#sql, id))?.zones) || []);
    const first = await tryStream('main', main, masks);
    // A second wrong password would only bring the account nearer to being locked.
    return sub && !first.refusedLogin
      ? [first.trial, (await tryStream('sub', sub, masks)).trial]
      : [first.trial];
  }

  async #streams(source: Source, id?: string): Promise<Streams> {
    const [stored] = id ? await registeredCameras(this.#sql, id) : [];
    if (id && !stored) {
      throw new UserError('There is no such camera.');
    }
    if (source.channel !== undefined && !source.make) {
      throw new UserError('channel: give it with the make and the address');
    }
    return streamsOf(await locate(source), this.#secrets, stored);
  }
}
