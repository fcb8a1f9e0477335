import type { Export } from '@banksman/domain';

type Task = Pick<Export, 'state' | 'progress' | 'problem'>;

export function Bar({ label, share }: { label: string; share: number }) {
  return (
    <span className="status">
      <progress aria-label={label} value={share} /> {label} {Math.floor(100 * share)}%
    </span>
  );
}

/** How far an export or a scan has come, or why it came no further. */
export function TaskState({ task, doing }: { task: Task; doing: string }) {
  return (
    <>
      {task.state === 'waiting' && <span className="status">Waiting</span>}
      {task.state === 'working' && <Bar label={doing} share={task.progress} />}
      {task.problem && <p className="caution">{task.problem}</p>}
    </>
  );
}
