import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { clock, UserError } from '@banksman/domain';
import { ensurePython, onStopSignal, readSettings } from '@banksman/service';
import { z } from 'zod';
import { Progress } from '../progress.ts';

const REQUIREMENTS = createRequire(import.meta.url).resolve('@banksman/training/requirements.txt');
/** Without these, PyTorch spends a third of its time on fresh pages and spinning threads. */
const TUNING = {
  MALLOC_MMAP_MAX_: '0',
  MALLOC_TRIM_THRESHOLD_: '4000000000',
  OMP_WAIT_POLICY: 'passive',
};
const LOSS_STEPS = 50;

const reportSchema = z.object({
  stage: z.string(),
  done: z.number(),
  total: z.number(),
  loss: z.number().nullable(),
});

async function showProgress(lines: AsyncIterable<string>): Promise<void> {
  const progress = new Progress();
  let first = { stage: '', done: 0, at: 0 };
  let losses: number[] = [];
  for await (const line of lines) {
    if (!line.startsWith('{')) {
      continue;
    }
    const { stage, done, total, loss } = reportSchema.parse(JSON.parse(line));
    const now = performance.now() / 1000;
    if (stage !== first.stage) {
      first = { stage, done, at: now };
      progress.clear();
      console.error(loss !== null && done > 1 ? `${stage}, going on from step ${done - 1}` : stage);
      continue;
    }
    losses = loss === null ? [] : [...losses, loss].slice(-LOSS_STEPS);
    const mean = losses.reduce((sum, one) => sum + one, 0) / losses.length;
    const left = ((now - first.at) / (done - first.done)) * (total - done);
    const notes = [
      `${done} of ${total}`,
      ...(mean ? [`loss ${mean.toFixed(3)}`] : []),
      `${clock(left)} left`,
    ];
    progress.show(notes.join(', '), done / total);
  }
  progress.clear();
}

/** Runs the training package, in an environment of Banksman's own unless the user names one. */
export async function runPython(folder: string, words: string[]): Promise<void> {
  const python =
    readSettings().BANKSMAN_PYTHON ?? (await ensurePython(join(folder, 'python'), [REQUIREMENTS]));
  const child = spawn(python, ['-W', 'ignore', '-m', 'banksman_training', ...words], {
    env: { ...TUNING, ...process.env, PYTHONPATH: dirname(REQUIREMENTS) },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let stopped = false;
  onStopSignal(() => {
    stopped = true;
    child.kill();
  });
  const [[code, signal], errors] = await Promise.all([
    once(child, 'close'),
    text(child.stderr),
    showProgress(createInterface(child.stdout)),
  ]);
  if (stopped || signal) {
    const cause = signal === 'SIGKILL' ? 'was killed, perhaps for want of memory' : 'was stopped';
    throw new UserError(`Training ${cause}. The same command goes on from where it was.`);
  }
  if (code !== 0) {
    throw new UserError(`Training failed: ${errors.trim().split('\n').at(-1)}`);
  }
}
