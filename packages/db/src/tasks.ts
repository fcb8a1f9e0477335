import { randomUUID } from 'node:crypto';
import {
  type Export,
  type Faces,
  type Finding,
  type Span,
  UPLOAD_KEPT_DAYS,
  UserError,
  type Zone,
} from '@banksman/domain';
import type { Database } from './connection.ts';
import { loosenFiles } from './evidence.ts';

const EXPORT_KEPT_HOURS = 24;
const MAX_WAITING = 20;
const MAX_LISTED = 200;
/** Whoever works on a task says so every second. Silent this long, they have died. */
const ABANDONED_SECONDS = 20;
const MAX_ATTEMPTS = 3;

interface Kinds {
  export: { request: Span & { faces: Faces }; result: null };
  upload: {
    request: { name: string; zones: Zone[]; calendar?: { timeZone: string; epoch: number } };
    result: { seconds: number; tracks: number; findings: Finding[] };
  };
}
export type TaskKind = keyof Kinds;
export type TaskResult<Kind extends TaskKind> = Kinds[Kind]['result'];

export interface Task<Kind extends TaskKind>
  extends Pick<Export, 'id' | 'state' | 'progress' | 'problem'> {
  /** Of its video, within the media folder. */
  path: string;
  cameraId: string | null;
  cameraName: string | null;
  violationId: string | null;
  request: Kinds[Kind]['request'];
  result: TaskResult<Kind> | null;
  createdAt: Date;
}

function selectTasks(sql: Database, kind: TaskKind) {
  return sql`
    SELECT tasks.id, state, progress, problem, path, camera_id, name AS camera_name, violation_id,
      request, result, tasks.created_at
    FROM tasks LEFT JOIN cameras ON cameras.id = camera_id
    WHERE kind = ${kind} AND state <> 'receiving'`;
}

export async function findTask<Kind extends TaskKind>(sql: Database, kind: Kind, id: string) {
  const [task] = await sql<Task<Kind>[]>`${selectTasks(sql, kind)} AND tasks.id = ${id}`;
  return task;
}

/** Newest first. */
export async function listTasks<Kind extends TaskKind>(sql: Database, kind: Kind) {
  return sql<Task<Kind>[]>`${selectTasks(sql, kind)} ORDER BY created_at DESC LIMIT ${MAX_LISTED}`;
}

/** An upload is named before its file is written, and waits for `queueTask`. */
export async function addTask<Kind extends TaskKind>(
  sql: Database,
  kind: Kind,
  request: Kinds[Kind]['request'],
  { cameraId, violationId }: { cameraId?: string | undefined; violationId?: string | undefined },
): Promise<{ id: string; path: string }> {
  const waiting = await sql`SELECT FROM tasks WHERE kind = ${kind} AND state = 'waiting'`;
  if (waiting.length >= MAX_WAITING) {
    throw new UserError(
      `${MAX_WAITING} ${kind}s are already waiting. Try again when some are done.`,
    );
  }
  const id = randomUUID();
  const [path, state] =
    kind === 'export' ? [`exports/${id}.mp4`, 'waiting'] : [`uploads/${id}`, 'receiving'];
  await sql`
    INSERT INTO tasks (id, kind, state, path, camera_id, violation_id, request)
    VALUES (${id}, ${kind}, ${state}, ${path}, ${cameraId ?? null}, ${violationId ?? null},
      ${JSON.stringify(request)}::text::jsonb)`;
  return { id, path };
}

export async function queueTask(sql: Database, id: string): Promise<void> {
  await sql`UPDATE tasks SET state = 'waiting' WHERE id = ${id}`;
}

/** The oldest that waits, or that someone began and did not finish. */
export async function takeTask<Kind extends TaskKind>(sql: Database, kind: Kind) {
  const [row] = await sql`
    UPDATE tasks SET touched_at = now(), attempts = attempts + 1, progress = 0,
      state = CASE WHEN attempts < ${MAX_ATTEMPTS} THEN 'working' ELSE 'failed' END,
      problem = CASE WHEN attempts >= ${MAX_ATTEMPTS} THEN 'Banksman was stopped each time that it tried.' END
    WHERE id = (
      SELECT id FROM tasks WHERE kind = ${kind} AND (state = 'waiting'
        OR (state = 'working' AND touched_at < now() - make_interval(secs => ${ABANDONED_SECONDS})))
      ORDER BY created_at LIMIT 1 FOR UPDATE SKIP LOCKED)
    RETURNING id, state`;
  return row?.state === 'working' ? findTask(sql, kind, row.id) : undefined;
}

/** False if the task has been removed. */
export async function touchTask(sql: Database, id: string, progress: number): Promise<boolean> {
  const { count } = await sql`
    UPDATE tasks SET progress = ${progress}, touched_at = now() WHERE id = ${id} AND state = 'working'`;
  return count > 0;
}

export interface Ending<Kind extends TaskKind> {
  state: 'done' | 'failed';
  result: TaskResult<Kind> | null;
  problem: string | null;
}

export async function endTask<Kind extends TaskKind>(
  sql: Database,
  { id, path }: Task<Kind>,
  { state, result, problem }: Ending<Kind>,
): Promise<void> {
  const { count } = await sql`
    UPDATE tasks SET state = ${state}, problem = ${problem}, progress = 1, touched_at = now(),
      result = ${JSON.stringify(result)}::text::jsonb
    WHERE id = ${id}`;
  if (count === 0) {
    await loosenFiles(sql, [path]);
  }
}

/** False if there is no such task. */
export async function removeTask(sql: Database, kind: TaskKind, id: string): Promise<boolean> {
  const { count } = await sql`DELETE FROM tasks WHERE kind = ${kind} AND id = ${id}`;
  return count > 0;
}

export async function expireTasks(sql: Database): Promise<void> {
  await sql`
    DELETE FROM tasks WHERE state NOT IN ('waiting', 'working') AND touched_at < now() - CASE
      WHEN kind = 'upload' AND state <> 'receiving' THEN make_interval(days => ${UPLOAD_KEPT_DAYS})
      ELSE make_interval(hours => ${EXPORT_KEPT_HOURS}) END`;
}
