import type { Size, SourcedFrame } from '@banksman/domain';
import { type Job, type Outcome, readFfmpeg } from './ffmpeg.ts';
import { readFrames } from './ppm.ts';
import { StreamFacts } from './stream-facts.ts';

/** Up to 4K, frames keep every pixel, which far people need. */
const MAX_FRAME_SIDE = 4096;

export type Input = Omit<Job, 'output' | 'outputOptions'>;

export interface Sampling {
  fps: number;
  /** The time of the first frame, on the input's own timestamps. By default, its start. */
  from?: number;
  /** An exact size, or the longer side to shrink to. */
  size?: Size | number;
}

function scaling(size: Size | number): string {
  return typeof size === 'number'
    ? `w='min(iw,${size})':h='min(ih,${size})':force_original_aspect_ratio=decrease`
    : `w=${size.width}:h=${size.height}`;
}

/** Decodes an input to frames at a fixed rate. Returns how ffmpeg ended. */
export function decode(
  input: Input,
  { fps, from, size = MAX_FRAME_SIDE }: Sampling,
): AsyncGenerator<SourcedFrame, Outcome> {
  const facts = new StreamFacts();
  const rate = `fps=${fps}:round=up`;
  const timing = from === undefined ? rate : `setpts=PTS-${from}/TB,${rate}:start_time=0`;
  const outputOptions = [
    ...['-map', '0:V:0', '-vf', `${timing},scale=${scaling(size)}:flags=bilinear`],
    ...['-filter_threads', '1', '-f', 'image2pipe', '-c:v', 'ppm', '-pix_fmt', 'rgb24'],
    ...['-threads', '1'],
  ];
  const onLine = (line: string) => {
    facts.read(line);
    input.onLine?.(line);
  };
  return readFfmpeg({ ...input, outputOptions, onLine }, async function* (chunks) {
    for await (const frame of readFrames(chunks)) {
      const { width, height } = frame;
      const isWhole = size === MAX_FRAME_SIDE && Math.max(width, height) < MAX_FRAME_SIDE;
      yield { ...frame, source: isWhole ? { width, height } : facts.sourceOf(frame) };
    }
  });
}
