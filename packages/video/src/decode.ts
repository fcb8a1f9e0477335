import { PassThrough } from 'node:stream';
import type { SourcedFrame } from '@banksman/domain';
import { type Job, type Outcome, runFfmpeg } from './ffmpeg.ts';
import { readFrames } from './ppm.ts';
import { StreamFacts } from './stream-facts.ts';

/** Up to 4K, frames keep every pixel, which far people need. */
const MAX_FRAME_SIDE = 4096;

const SHRINK = [
  `scale=w='min(iw,${MAX_FRAME_SIDE})'`,
  `h='min(ih,${MAX_FRAME_SIDE})'`,
  'force_original_aspect_ratio=decrease',
  'flags=bilinear',
].join(':');

/** Decodes an input to frames at a fixed rate. Returns how ffmpeg ended. */
export async function* decode(
  source: Pick<Job, 'input' | 'inputOptions' | 'signal'>,
  fps: number,
): AsyncGenerator<SourcedFrame, Outcome> {
  const facts = new StreamFacts();
  const finished = new AbortController();
  const output = new PassThrough({ autoDestroy: false });
  const outcome = runFfmpeg({
    ...source,
    output,
    outputOptions: [
      ...['-map', '0:V:0', '-vf', `fps=${fps}:round=up,${SHRINK}`, '-filter_threads', '1'],
      ...['-f', 'image2pipe', '-c:v', 'ppm', '-pix_fmt', 'rgb24', '-threads', '1'],
    ],
    signal: source.signal ? AbortSignal.any([source.signal, finished.signal]) : finished.signal,
    onLine: facts.read,
  });
  // If ffmpeg never starts, nothing else ends the stream.
  outcome.then(
    ({ lines }) => lines.length === 0 && output.end(),
    (error) => output.destroy(error),
  );
  try {
    for await (const frame of readFrames(output.iterator({ destroyOnReturn: false }))) {
      yield { ...frame, source: facts.sourceOf(frame) };
    }
    return await outcome;
  } finally {
    finished.abort();
    output.resume();
    await outcome;
  }
}
