import { rename, rm } from 'node:fs/promises';
import { extname, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { type Frame, UserError } from '@banksman/domain';
import { type Outcome, runFfmpeg } from './ffmpeg.ts';

/** H.264 that any browser or camera client plays, with a keyframe each second. */
export function h264Options(fps: number): string[] {
  return [
    ...['-vf', 'crop=trunc(iw/2)*2:trunc(ih/2)*2', '-c:v', 'libx264', '-pix_fmt', 'yuv420p'],
    ...['-preset', 'superfast', '-bf', '0', '-g', String(Math.ceil(fps))],
  ];
}

/** Has ffmpeg write a file, which appears only once it is whole. */
export async function writeWhole(path: string, write: (output: string) => Promise<Outcome>) {
  const draft = `${resolve(path)}.${process.pid}${extname(path)}`;
  try {
    const { succeeded, lines } = await write(`file:${draft}`);
    if (!succeeded) {
      throw new UserError(`Could not write ${path}: ${lines.at(-1)?.replace(/^.*: /, '')}`);
    }
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Writes frames of one size as a video. */
export function writeVideo(
  path: string,
  fps: number,
  frames: AsyncIterable<Frame> | Iterable<Frame>,
  inBackground = false,
): Promise<void> {
  async function* pictures() {
    for await (const { width, height, pixels } of frames) {
      yield `P6\n${width} ${height}\n255\n`;
      yield pixels;
    }
  }
  return writeWhole(path, (output) =>
    runFfmpeg({
      input: Readable.from(pictures(), { objectMode: false }),
      inputOptions: ['-f', 'image2pipe', '-c:v', 'ppm', '-framerate', String(fps)],
      output,
      outputOptions: [
        ...h264Options(fps),
        ...(extname(path) === '.mp4' ? ['-movflags', '+faststart'] : []),
      ],
      inBackground,
    }),
  );
}
