import type { ChildProcess } from 'node:child_process';
import { constants, getPriority, setPriority } from 'node:os';
import { PassThrough, type Readable, type Writable } from 'node:stream';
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
  /** Leaves the processor to the live cameras whenever they want it. */
  inBackground?: boolean;
}

export interface Outcome {
  succeeded: boolean;
  /** The end of what ffmpeg printed. It can hold a camera's password, so it is never shown. */
  lines: string[];
}

function yieldProcessor(command: fluent.FfmpegCommand): void {
  const { pid } = (command as unknown as { ffmpegProc: ChildProcess }).ffmpegProc;
  if (pid) {
    setPriority(pid, Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  }
}

/** Runs ffmpeg to its end. This is the only use of fluent-ffmpeg. */
export async function runFfmpeg(job: Job): Promise<Outcome> {
  const command = fluent().setFfmpegPath(await locateFfmpeg());
  const lines: string[] = [];
  const kill = () => command.kill('SIGKILL');
  job.signal?.addEventListener('abort', kill);
  let inputFault: unknown;
  if (typeof job.input !== 'string') {
    job.input.on('error', (error) => {
      inputFault = error;
      kill();
    });
  }
  const succeeded = await new Promise<boolean>((resolve) => {
    command
      .input(job.input)
      .inputOptions('-hide_banner', '-nostats', '-nostdin', ...job.inputOptions)
      .output(job.output)
      .outputOptions(...job.outputOptions)
      .on('start', () => {
        if (job.signal?.aborted) {
          kill();
        } else if (job.inBackground) {
          yieldProcessor(command);
        }
      })
      .on('stderr', (line) => {
        job.onLine?.(line);
        lines.splice(0, lines.push(line) - KEPT_LINES);
      })
      .on('end', () => resolve(true))
      .on('error', () => resolve(false))
      .run();
  });
  job.signal?.removeEventListener('abort', kill);
  if (typeof job.input !== 'string') {
    job.input.unpipe().destroy();
  }
  if (inputFault) {
    throw inputFault;
  }
  return { succeeded, lines: lines.filter((line) => line.trim()) };
}

/** Runs ffmpeg for as long as its output is being read. Returns how it ended. */
export async function* readFfmpeg<Item>(
  job: Omit<Job, 'output'>,
  read: (chunks: AsyncIterable<Buffer>) => AsyncIterable<Item>,
): AsyncGenerator<Item, Outcome> {
  const finished = new AbortController();
  const finish = () => finished.abort();
  job.signal?.addEventListener('abort', finish);
  if (job.signal?.aborted) {
    finish();
  }
  const output = new PassThrough({ autoDestroy: false });
  const outcome = runFfmpeg({ ...job, output, signal: finished.signal });
  // If ffmpeg never starts, nothing else ends the stream.
  outcome.then(
    ({ lines }) => lines.length === 0 && output.end(),
    (error) => output.destroy(error),
  );
  try {
    yield* read(output.iterator({ destroyOnReturn: false }));
    if (!output.readableEnded) {
      finish();
      output.resume();
    }
    return await outcome;
  } finally {
    finish();
    job.signal?.removeEventListener('abort', finish);
    output.resume();
    await outcome;
  }
}
