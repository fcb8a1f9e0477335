import type { Retention } from '@banksman/domain';
import type { Database } from './connection.ts';
import { withoutEvidence } from './evidence.ts';

export async function retentionOf(sql: Database): Promise<Retention> {
  const [row] = await sql<[Retention]>`
    SELECT recording_hours, evidence_days, record_days, min_free_gigabytes FROM installation`;
  return row;
}

export async function setRetention(sql: Database, retention: Retention): Promise<void> {
  await sql`
    UPDATE installation SET recording_hours = ${retention.recordingHours},
      evidence_days = ${retention.evidenceDays}, record_days = ${retention.recordDays},
      min_free_gigabytes = ${retention.minFreeGigabytes}`;
}

/** Whether clips take more of the disk than the recordings do, going by their length. */
export async function clipsOutweighRecordings(sql: Database): Promise<boolean> {
  const [row] = await sql`
    SELECT count(*) FILTER (WHERE held) + (SELECT count(*) FROM violations WHERE blurred_clip IS NOT NULL)
      > count(*) FILTER (WHERE NOT held) AS outweigh
    FROM segments`;
  return row?.outweigh;
}

// Each of these deals with at most `limit` of the oldest things. Most return how many.

/** Segments older than this go, but for those that a clip is cut from. */
export async function expireSegments(sql: Database, hours: number, limit: number) {
  const [{ count }] = await sql<[{ count: number }]>`
    WITH due AS MATERIALIZED (
      SELECT path, EXISTS (
        SELECT FROM violations WHERE camera_id = segments.camera_id AND clip_span && during FOR SHARE
      ) AS needed
      FROM segments WHERE NOT held AND upper(during) < now() - make_interval(secs => ${hours * 3600})
      ORDER BY upper(during) LIMIT ${limit}
    ), kept AS (
      UPDATE segments SET held = true WHERE path IN (SELECT path FROM due WHERE needed)
    ), dropped AS (
      DELETE FROM segments WHERE path IN (SELECT path FROM due WHERE NOT needed)
    )
    SELECT count(*)::int FROM due`;
  return count;
}

/** Violations older than this lose their snapshot and clip, unless they are pinned. */
export async function expireEvidence(sql: Database, days: number, limit: number) {
  const { count } = await sql`
    UPDATE violations SET ${withoutEvidence(sql)} WHERE NOT pinned AND id IN (
      SELECT id FROM violations
      WHERE keeps_evidence AND NOT pinned AND ended
        AND started_at < now() - make_interval(secs => ${days * 86_400})
      ORDER BY started_at LIMIT ${limit})`;
  return count;
}

/** They lose their clip alone. Returns the age in hours from which segments may have been freed. */
export async function expireClips(sql: Database, hours: number, limit: number) {
  const [row] = await sql<[{ age: number | null }]>`
    WITH due AS (
      SELECT id, coalesce(upper(clip_span), last_seen_at) AS reached FROM violations
      WHERE (clip_span IS NOT NULL OR blurred_clip IS NOT NULL) AND NOT pinned
        AND started_at < now() - make_interval(secs => ${hours * 3600})
      ORDER BY started_at LIMIT ${limit} FOR UPDATE
    ), dropped AS (
      UPDATE violations SET clip_span = NULL, blurred_clip = NULL, revision = revision + 1
      WHERE id IN (SELECT id FROM due)
    )
    SELECT extract(epoch FROM now() - max(reached) - interval '1 minute')::float8 / 3600 AS age FROM due`;
  return row.age ?? undefined;
}

/** Violations that are erased, or older than this and not pinned, go into the totals. */
export async function expireRecords(sql: Database, days: number | null, limit: number) {
  const cutOff = sql`now() - make_interval(days => ${days}::int)`;
  await sql`DELETE FROM faults WHERE started_at < ${cutOff} AND ended_at < ${cutOff}`;
  const [{ count }] = await sql<[{ count: number }]>`
    WITH gone AS (
      DELETE FROM violations WHERE NOT pinned AND id IN (
        (SELECT id FROM violations WHERE erased AND written_at < now() - interval '1 day' LIMIT ${limit})
        UNION (SELECT id FROM violations WHERE started_at < ${cutOff} AND ended AND NOT pinned
          ORDER BY started_at LIMIT ${limit}))
      RETURNING id, camera_id, zone, kind, started_at
    ), minutes AS (
      DELETE FROM violation_minutes USING gone WHERE violation_id = id
      RETURNING camera_id, minute, zone, kind, seconds
    ), totalled AS (
      INSERT INTO violation_totals AS stored
      SELECT camera_id, minute, zone, kind, sum(started), sum(seconds) FROM (
        SELECT camera_id, minute, zone, kind, 0 AS started, seconds FROM minutes
        UNION ALL SELECT camera_id, date_trunc('minute', started_at), zone, kind, 1, 0 FROM gone
      ) AS parts GROUP BY camera_id, minute, zone, kind
      ON CONFLICT (camera_id, minute, zone, kind) DO UPDATE SET
        violations = stored.violations + excluded.violations, seconds = stored.seconds + excluded.seconds
    )
    SELECT count(*)::int FROM gone`;
  return count;
}

/** Deletes the files that rows have let go of. One that `remove` fails on is tried again later. */
export async function clearLooseFiles(
  sql: Database,
  limit: number,
  remove: (path: string) => Promise<boolean>,
): Promise<number> {
  const files = await sql<{ path: string; inUse: boolean }[]>`
    WITH taken AS (SELECT path FROM loose_files ORDER BY random() LIMIT ${limit}), used AS (
      DELETE FROM loose_files USING taken
      WHERE loose_files.path = taken.path AND EXISTS (SELECT FROM violations WHERE snapshot = taken.path)
      RETURNING taken.path
    )
    SELECT path, path IN (SELECT path FROM used) AS in_use FROM taken`;
  const removed: string[] = [];
  for (const { path, inUse } of files) {
    if (!inUse && (await remove(path))) {
      removed.push(path);
    }
  }
  await sql`DELETE FROM loose_files WHERE path = ANY(${removed}::text[])`;
  return removed.length + files.filter(({ inUse }) => inUse).length;
}
