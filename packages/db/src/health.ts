import type { CameraCounts, CameraHealth } from '@banksman/domain';
import { announce } from './changes.ts';
import type { Database, Transaction } from './connection.ts';
import { endFaults, setFaults } from './faults.ts';

/** Ingest reports every second; after this long without a word, it is no longer watching. */
export const SILENT_SECONDS = 10;
export const UNWATCHED = 'Banksman is not watching this camera.';

type Report = CameraHealth & { id: string; viewNumber: number };

/** A report that was made before a camera was paused, removed or given new zones undoes nothing. */
function recordFaults(database: Database, { id, status, faults, viewNumber }: Report) {
  return database.begin(async (sql) => {
    const [camera] = await sql`
      SELECT view_number FROM cameras WHERE id = ${id} AND removed_at IS NULL AND NOT paused FOR SHARE`;
    if (camera && status !== 'connecting') {
      await setFaults(sql, id, faults, camera.viewNumber === viewNumber ? [] : ['view_changed']);
    }
    await announce(sql, 'camera', id);
  });
}

export async function reportHealth(sql: Database, reports: Report[]): Promise<void> {
  const rows = reports.map((one) => ({ ...one, kinds: one.faults.map(({ kind }) => kind) }));
  const changed = await sql<{ id: string }[]>`
    WITH changes AS (
      UPDATE camera_health AS health SET
        status = report.status, problem = report.problem, readings = report.readings,
        last_error = coalesce(report.problem, health.last_error), reported_at = now(),
        last_error_at = CASE WHEN report.problem IS NULL THEN health.last_error_at ELSE now() END,
        width = coalesce(report.width, health.width), height = coalesce(report.height, health.height),
        analysed = health.analysed + report.analysed, skipped = health.skipped + report.skipped,
        dropped = health.dropped + report.dropped, tracks = health.tracks + report.tracks
      FROM jsonb_to_recordset(${JSON.stringify(rows)}::text::jsonb) AS report(id uuid, status text,
          problem text, readings jsonb, kinds text[], width int, height int, analysed int,
          skipped int, dropped int, tracks int)
        JOIN camera_health AS before ON before.camera_id = report.id
        JOIN cameras ON cameras.id = report.id AND removed_at IS NULL AND NOT paused
      WHERE health.camera_id = report.id
      RETURNING report.id,
        (before.status, before.problem, before.readings->'notices', before.readings->'stream')
          IS DISTINCT FROM
          (report.status, report.problem, report.readings->'notices', report.readings->'stream')
        OR (report.status <> 'connecting' AND ARRAY(SELECT unnest(report.kinds) ORDER BY 1) <> ARRAY(
          SELECT kind FROM faults WHERE camera_id = report.id AND ended_at IS NULL ORDER BY 1)) AS changed
    )
    SELECT id FROM changes WHERE changed`;
  const ids = new Set(changed.map(({ id }) => id));
  for (const report of reports.filter(({ id }) => ids.has(id))) {
    await recordFaults(sql, report);
  }
}

/** Shows cameras as offline when whatever watched them has died. */
export async function markUnwatchedCameras(database: Database): Promise<void> {
  await database.begin(async (sql) => {
    const unwatched = await sql<{ id: string; since: number }[]>`
      UPDATE camera_health SET status = 'offline', problem = ${UNWATCHED}, readings = '{}'
      WHERE status <> 'offline' AND reported_at < now() - make_interval(secs => ${SILENT_SECONDS})
        AND camera_id IN (SELECT id FROM cameras WHERE removed_at IS NULL AND NOT paused)
      RETURNING camera_id AS id, extract(epoch FROM reported_at)::float8 AS since`;
    for (const { id, since } of unwatched) {
      await setFaults(sql, id, [{ kind: 'offline', message: UNWATCHED, since }], ['view_changed']);
      await announce(sql, 'camera', id);
    }
  });
}

/** Forgets what is known of one camera's state, or of every camera's. */
export async function resetHealth(sql: Database | Transaction, id?: string): Promise<void> {
  await sql`
    UPDATE camera_health SET status = 'connecting', problem = NULL, readings = '{}', reported_at = now()
    ${id ? sql`WHERE camera_id = ${id}` : sql``}`;
}

/** For a camera that is no longer to be watched. */
export async function forgetHealth(sql: Transaction, id: string): Promise<void> {
  await resetHealth(sql, id);
  await endFaults(sql, id);
}

export type CameraTotals = CameraCounts & { id: string; online: boolean };

export async function cameraTotals(sql: Database): Promise<CameraTotals[]> {
  return sql<CameraTotals[]>`
    SELECT id, status = 'online' AND NOT paused AS online,
      analysed::float8, skipped::float8, dropped::float8, tracks::float8
    FROM cameras JOIN camera_health ON camera_id = id WHERE removed_at IS NULL`;
}
