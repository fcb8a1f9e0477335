import {
  type Database,
  type Ending,
  endTask,
  type Task,
  type TaskKind,
  takeTask,
  touchTask,
} from '@banksman/db';
import { messageOf } from '@banksman/domain';
import { repeat, type Stop } from '@banksman/service';

const POLL_SECONDS = 1;

/** `onProgress` throws once the task has been removed, or the service is stopping. */
export type Work<Kind extends TaskKind> = (
  task: Task<Kind>,
  onProgress: (share: number) => void,
) => Promise<Omit<Ending<Kind>, 'state'>>;

/** Does the tasks of one kind in turn. One that a stop or a crash cuts short is done again. */
export function workOnTasks<Kind extends TaskKind>(
  sql: Database,
  kind: Kind,
  work: Work<Kind>,
): Stop {
  async function finish(task: Task<Kind>, stopping: AbortSignal): Promise<void> {
    let progress = 0;
    let isWanted = true;
    const stopTouching = repeat(`Could not report on an ${kind}`, POLL_SECONDS, async () => {
      isWanted = await touchTask(sql, task.id, progress);
    });
    const onProgress = (share: number) => {
      progress = share;
      if (!isWanted || stopping.aborted) {
        throw new Error('It was cancelled.');
      }
    };
    const ending = await work(task, onProgress).then(
      (done): Ending<Kind> => ({ ...done, state: 'done' }),
      (error): Ending<Kind> => ({ state: 'failed', result: null, problem: messageOf(error) }),
    );
    await stopTouching();
    if (!stopping.aborted) {
      await endTask(sql, task, ending);
    }
  }

  return repeat(`Could not work on an ${kind}`, POLL_SECONDS, async (stopping) => {
    const task = await takeTask(sql, kind);
    return task && finish(task, stopping);
  });
}
