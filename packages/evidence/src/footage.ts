import type { Frame, Span } from '@banksman/domain';
import { decodeSpan, openVideo } from '@banksman/video';

/** A stretch of video, wherever it is kept. */
export interface Footage {
  span: Span;
  fps: number;
  /** All of one size, which is at most `maxSide` long. */
  frames(fps: number, maxSide: number): AsyncIterable<Frame>;
  /** Writes it to an MP4 without decoding it. Given only if any browser would play that. */
  copyTo?: ((path: string) => Promise<void>) | undefined;
}

/** A video file, or a part of it in its own seconds. */
export async function fileFootage(path: string, part?: Span): Promise<Footage> {
  const video = await openVideo(path);
  const from = Math.max(0, part?.from ?? 0);
  const span = { from, to: Math.min(part?.to ?? Infinity, video.seconds ?? part?.to ?? 0) };
  return { span, fps: video.fps, frames: (fps, size) => decodeSpan(path, span, { fps, size }) };
}
