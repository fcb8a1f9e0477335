import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import {
  ANALYSED_FPS,
  type SourcedFrame,
  type Span,
  toHundredths,
  UserError,
} from '@banksman/domain';
import { decode, type Sampling } from './decode.ts';
import { runFfmpeg } from './ffmpeg.ts';
import { StreamFacts } from './stream-facts.ts';

/** ffmpeg can open these, but they are single pictures or text. */
const NOT_VIDEO = /^(image2|\w+_pipe|tty|bin|xbin|adf|idf)$/;
/** Formats that hold their own pictures. A playlist would have ffmpeg read other files. */
const SELF_CONTAINED = 'mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,mxf,dhav,h264,hevc,m4v,mjpeg,gif';
const CUT_SHORT = /partial file|File ended prematurely/;

export interface VideoFile {
  path: string;
  /** What to call it in a message. */
  name: string;
  codec: string;
  fps: number;
  /** Unknown for a raw stream. */
  seconds: number | undefined;
  rotated: boolean;
}

/** Reads a path as a local file, whatever its name looks like and whatever it refers to. */
export function fileInput(path: string): { input: string; inputOptions: string[] } {
  return { input: `file:${resolve(path)}`, inputOptions: ['-protocol_whitelist', 'file'] };
}

/** `uploadedAs` is the name of a file from someone who must not be able to read others. */
export async function openVideo(path: string, uploadedAs?: string): Promise<VideoFile> {
  const entry = await stat(path).catch(() => undefined);
  if (!entry?.isFile()) {
    throw new UserError(`${path} ${entry ? 'is not a file' : 'does not exist'}.`);
  }
  const name = uploadedAs ?? path;
  const { input, inputOptions } = fileInput(path);
  const facts = new StreamFacts();
  const { succeeded, lines } = await runFfmpeg({
    input,
    inputOptions: [...inputOptions, ...(uploadedAs ? ['-format_whitelist', SELF_CONTAINED] : [])],
    output: '-',
    outputOptions: ['-map', '0:V:0', '-frames:v', '1', '-c', 'copy', '-f', 'null'],
    onLine: facts.read,
  });
  if (lines.some((line) => line.includes('Permission denied'))) {
    throw new UserError(`${path} cannot be read: permission denied.`);
  }
  const { codec, fps, seconds, rotated, format = '' } = facts;
  if (!succeeded || !codec || !fps || NOT_VIDEO.test(format)) {
    throw new UserError(`${name} is not a video, or is too damaged to open.`);
  }
  return { path, name, codec, fps, seconds, rotated };
}

/** Every this many of the file's frames are analysed, which comes nearest to a camera's rate. */
export function frameStep(video: VideoFile): number {
  return Math.max(1, Math.round(video.fps / ANALYSED_FPS));
}

/** Part of a file, as frames at a fixed rate. */
export function decodeSpan(path: string, { from, to }: Span, sampling: Sampling) {
  const { input, inputOptions } = fileInput(path);
  const part = [...(from > 0 ? ['-ss', from.toFixed(3)] : []), '-t', (to - from).toFixed(3)];
  return decode({ input, inputOptions: [...inputOptions, ...part], inBackground: true }, sampling);
}

export interface FileFrame extends SourcedFrame {
  /** The frame's place in the file, from 0. */
  index: number;
  time: number;
  /** How many seconds of the file it and the frames before it stand for. */
  reached: number;
}

/** Yields the frames to analyse. If the file breaks off partway, `onDamage` is told why. */
export async function* readVideo(
  video: VideoFile,
  onDamage: (error: UserError) => void,
): AsyncGenerator<FileFrame> {
  const step = frameStep(video);
  const frames = decode(fileInput(video.path), { fps: video.fps / step });
  let index = 0;
  try {
    let next = await frames.next();
    for (; !next.done; next = await frames.next()) {
      const reached = toHundredths(Math.min((index + step) / video.fps, video.seconds ?? Infinity));
      yield { ...next.value, index, time: index / video.fps, reached };
      index += step;
    }
    const { succeeded, lines } = next.value;
    if (index === 0) {
      throw new UserError(`${video.name} holds no picture that can be decoded.`);
    }
    if (!succeeded || lines.some((line) => CUT_SHORT.test(line))) {
      const reached = (index / video.fps).toFixed(1);
      onDamage(new UserError(`${video.name} is damaged or cut short after ${reached} s.`));
    }
  } finally {
    await frames.return({ succeeded: false, lines: [] });
  }
}
