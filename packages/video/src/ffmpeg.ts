import type { Readable, Writable } from 'node:stream';
import fluent from 'fluent-ffmpeg';
import { locateFfmpeg } from './locate.ts';

const KEPT_LINES = 30;

export interface Job {
  input: string | Readable;
  inputOptions: string[];
  /** A stream must be made with `autoDestroy: false`: fluent-ffmpeg takes its closing as a fault. */
  output: string | Writable;
  outputOptions: string[];
  signal?: AbortSignal;
  onLine?: (line: string) => void;
}

export interface Outcome {
  succeeded: boolean;
  /** The end of what ffmpeg printed. It can hold a camera's password, so it is never shown. */
  lines: string[];
}

/** Runs ffmpeg to its end. This is the only use of fluent-ffmpeg. */
export async function runFfmpeg(job: Job): Promise<Outcome> {
  const command = fluent().setFfmpegPath(await locateFfmpeg());
  const lines: string[] = [];
  const kill = () => command.kill('SIGKILL');
  job.signal?.addEventListener('abort', kill);
  const succeeded = await new Promise<boolean>((resolve) => {
    command
      .input(job.input)
      .inputOptions('-hide_banner', '-nostats', '-nostdin', ...job.inputOptions)
      .output(job.output)
      .outputOptions(...job.outputOptions)
      .on('start', () => job.signal?.aborted && kill())
      .on('stderr', (line) => {
        job.onLine?.(line);
        lines.splice(0, lines.push(line) - KEPT_LINES);
      })
      .on('end', () => resolve(true))
      .on('error', () => resolve(false))
      .run();
  });
  job.signal?.removeEventListener('abort', kill);
  return { succeeded, lines: lines.filter((line) => line.trim()) };
}
