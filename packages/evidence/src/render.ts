import {
  type Analyse,
  blackOut,
  type Frame,
  MAX_SEARCH_SIDE,
  type Mask,
  UserError,
} from '@banksman/domain';
import { encodeJpeg, shrink } from '@banksman/pictures';
import { writeVideo } from '@banksman/video';
import { blurFaces, blurFacesInVideo } from './faces.ts';
import type { Footage } from './footage.ts';

/** What is to be hidden. */
export interface Treatment {
  masks: Mask[];
  /** Given if faces are to be blurred. */
  findFaces: Analyse | undefined;
}

/** The most that a video is given, if it has to be encoded anew. */
export const QUALITIES = {
  playback: { maxSide: 1280, maxFps: 15 },
  blurred: { maxSide: MAX_SEARCH_SIDE, maxFps: 15 },
  full: { maxSide: 4096, maxFps: 30 },
};

/** Writes footage as an H.264 MP4. To stop it, throw from `onProgress`. */
export async function renderVideo(
  path: string,
  footage: Footage,
  { masks, findFaces }: Treatment,
  { maxSide, maxFps }: (typeof QUALITIES)['full'],
  onProgress: (share: number) => void = () => {},
): Promise<void> {
  if (footage.copyTo && masks.length === 0 && !findFaces) {
    return footage.copyTo(path);
  }
  // Taking every nth frame keeps motion even.
  const fps = footage.fps / Math.ceil(footage.fps / maxFps);
  const expected = (footage.span.to - footage.span.from) * fps;
  async function* masked() {
    let count = 0;
    for await (const frame of footage.frames(fps, maxSide)) {
      blackOut(frame, masks);
      onProgress(Math.min(1, ++count / expected));
      yield frame;
    }
    if (count === 0) {
      throw new UserError('The recording of that time cannot be decoded.');
    }
  }
  await writeVideo(
    path,
    fps,
    findFaces ? blurFacesInVideo(masked(), fps, findFaces) : masked(),
    true,
  );
}

/** As a JPEG. */
export async function renderPicture(whole: Frame, { masks, findFaces }: Treatment) {
  const frame = await shrink(whole, MAX_SEARCH_SIDE);
  blackOut(frame, masks);
  return encodeJpeg(findFaces ? await blurFaces(frame, findFaces) : frame);
}
