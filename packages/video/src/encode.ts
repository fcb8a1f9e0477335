import { rename, rm } from 'node:fs/promises';
import { extname, resolve } from 'node:path';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { type Frame, UserError } from '@banksman/domain';
import { runFfmpeg } from './ffmpeg.ts';

/** H.264 that any browser or camera client plays, with a keyframe each second. */
export function h264Options(fps: number): string[] {
  return [
    ...['-vf', 'crop=trunc(iw/2)*2:trunc(ih/2)*2', '-c:v', 'libx264', '-pix_fmt', 'yuv420p'],
    ...['-preset', 'superfast', '-bf', '0', '-g', String(Math.ceil(fps))],
  ];
}

/** Writes frames of one size as a video. The file appears only once it is whole. */
export async function writeVideo(
  path: string,
  fps: number,
  frames: AsyncIterable<Frame> | Iterable<Frame>,
): Promise<void> {
  const draft = `${resolve(path)}.${process.pid}${extname(path)}`;
  const input = new PassThrough();
  const outcome = runFfmpeg({
    input,
    inputOptions: ['-f', 'image2pipe', '-c:v', 'ppm', '-framerate', String(fps)],
    output: `file:${draft}`,
    outputOptions: h264Options(fps),
  }).finally(() => input.resume());
  async function* pictures() {
    for await (const { width, height, pixels } of frames) {
      yield `P6\n${width} ${height}\n255\n`;
      yield pixels;
    }
  }
  try {
    const [{ succeeded, lines }] = await Promise.all([outcome, pipeline(pictures, input)]);
    if (!succeeded) {
      throw new UserError(`Could not write ${path}: ${lines.at(-1)?.replace(/^.*: /, '')}`);
    }
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
