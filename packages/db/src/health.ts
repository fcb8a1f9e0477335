import type { CameraCounts, CameraHealth } from '@banksman/domain';
import type { Database } from './connection.ts';

/** Ingest reports every second; after this long without a word, it is no longer watching. */
const SILENT_SECONDS = 10;

export async function reportHealth(sql: Database, reports: (CameraHealth & { id: string })[]) {
  await sql`
    WITH changes AS (
      UPDATE camera_health AS health SET
        status = report.status, problem = report.problem, reported_at = now(),
        width = coalesce(report.width, health.width), height = coalesce(report.height, health.height),
        analysed = health.analysed + report.analysed, skipped = health.skipped + report.skipped,
        dropped = health.dropped + report.dropped, tracks = health.tracks + report.tracks
      FROM jsonb_to_recordset(${JSON.stringify(reports)}::text::jsonb) AS report(id uuid, status text,
          problem text, width int, height int, analysed int, skipped int, dropped int, tracks int)
        JOIN camera_health AS before ON before.camera_id = report.id
      WHERE health.camera_id = report.id
      RETURNING report.id,
        (before.status, before.problem) IS DISTINCT FROM (report.status, report.problem) AS changed
    )
    SELECT pg_notify('camera', id::text) FROM changes WHERE changed`;
}

/** Shows cameras as offline when whatever watched them has died. */
export async function markUnwatchedCameras(sql: Database): Promise<void> {
  await sql`
    WITH changes AS (
      UPDATE camera_health SET status = 'offline', problem = 'Banksman is not watching this camera.'
      WHERE status <> 'offline' AND reported_at < now() - make_interval(secs => ${SILENT_SECONDS})
        AND camera_id IN (SELECT id FROM cameras WHERE removed_at IS NULL)
      RETURNING camera_id
    )
    SELECT pg_notify('camera', camera_id::text) FROM changes`;
}

/** Forgets what an earlier run knew of the cameras' state. */
export async function resetHealth(sql: Database): Promise<void> {
  await sql`UPDATE camera_health SET status = 'connecting', problem = NULL, reported_at = now()`;
}

export type CameraTotals = CameraCounts & { id: string; online: boolean };

export async function cameraTotals(sql: Database): Promise<CameraTotals[]> {
  return sql<CameraTotals[]>`
    SELECT id, status = 'online' AS online,
      analysed::float8, skipped::float8, dropped::float8, tracks::float8
    FROM cameras JOIN camera_health ON camera_id = id WHERE removed_at IS NULL`;
}
