import {
  type Breach,
  breachKey,
  clipSpan,
  MAX_CLIP_SECONDS,
  type Observation,
  type Snapshot,
} from '@banksman/domain';
import { announce } from './changes.ts';
import type { Database, Transaction } from './connection.ts';
import { addCrop } from './crops.ts';
import { loosenFiles } from './evidence.ts';
import { writeSegment } from './segments.ts';
import { rangeOf } from './spans.ts';

/** Ingest reports an open violation every few seconds. Silent this long, its ingest has died. */
const ABANDONED_SECONDS = 20;
/** By this long after a moment, it is in the recording. */
const RECORDED_SECONDS = 5;

/** `path` is within the media folder. */
export type SavedSnapshot = Omit<Snapshot, 'jpeg'> & { path: string };

/**
 * Writes an observation, all or nothing. Writing it again changes nothing, and the order in which
 * observations arrive does not matter.
 */
export async function writeObservation(
  database: Database,
  observation: Observation,
  snapshots: SavedSnapshot[],
): Promise<void> {
  const { lease, sequence } = observation;
  await database.begin(async (sql) => {
    const { count } = await sql`
      UPDATE leases
      SET written = written + int4multirange(int4range(${sequence}::int, ${sequence}::int, '[]'))
      WHERE number = ${lease} AND NOT written @> ${sequence}::int`;
    if (count > 0) {
      await writeEntries(sql, observation, snapshots);
    }
    if (snapshots.length > 0) {
      await loosenFiles(
        sql,
        snapshots.map(({ path }) => path),
      );
    }
  });
}

async function writeEntries(
  sql: Transaction,
  observation: Observation,
  snapshots: SavedSnapshot[],
) {
  const { cameraId, lease } = observation;
  for (const segment of observation.segments ?? []) {
    await writeSegment(sql, cameraId, segment);
  }
  for (const breach of observation.breaches) {
    await writeBreach(sql, observation, breach, snapshots);
  }
  for (const { track, box, jpeg } of observation.crops ?? []) {
    await addCrop(sql, cameraId, `${lease}-${track}`, { box, jpeg: Buffer.from(jpeg, 'base64') });
  }
  for (const { minute, zone, item, verdict, seconds } of observation.exposure) {
    await sql`
        INSERT INTO exposure
        VALUES (${cameraId}, to_timestamp(${minute}), ${zone}, ${item}, ${verdict}, ${seconds})
        ON CONFLICT (camera_id, minute, zone, item, verdict)
          DO UPDATE SET seconds = exposure.seconds + excluded.seconds`;
  }
  for (const { minute, seconds } of observation.coverage) {
    await sql`
        INSERT INTO coverage VALUES (${cameraId}, to_timestamp(${minute}), ${seconds})
        ON CONFLICT (camera_id, minute) DO UPDATE SET seconds = coverage.seconds + excluded.seconds`;
  }
}

async function writeBreach(
  sql: Transaction,
  { cameraId, lease, sequence, source }: Observation,
  { track, zone, kind, severity, start, last, ended, box, minutes }: Breach,
  snapshots: SavedSnapshot[],
): Promise<void> {
  const [before] = await sql`
    SELECT revision FROM violations
    WHERE (lease, track, zone, kind) = (${lease}, ${track}, ${zone}, ${kind})`;
  // An observation that waited in the queue through an upgrade has no severity.
  const [after] = await sql<[{ id: string; revision: number; erased: boolean }]>`
    INSERT INTO violations AS stored (camera_id, lease, track, zone, kind, severity, started_at,
      last_seen_at, ended, box, width, height, sequence, clip_span, blur_due)
    VALUES (${cameraId}, ${lease}, ${track}, ${zone}, ${kind}, ${severity ?? 'medium'},
      to_timestamp(${start}), to_timestamp(${last}), ${ended}, ${box}::float8[], ${source.width},
      ${source.height}, ${sequence}, ${rangeOf(sql, clipSpan(start, last))},
      to_timestamp(${start + MAX_CLIP_SECONDS + RECORDED_SECONDS}))
    ON CONFLICT (lease, track, zone, kind) DO UPDATE SET
      last_seen_at = greatest(stored.last_seen_at, excluded.last_seen_at),
      ended = CASE WHEN excluded.sequence > stored.sequence THEN excluded.ended ELSE stored.ended END,
      clip_span = range_merge(stored.clip_span, excluded.clip_span),
      sequence = greatest(stored.sequence, excluded.sequence),
      written_at = now(),
      revision = stored.revision
        + (excluded.sequence > stored.sequence AND (stored.ended OR excluded.ended))::int
    RETURNING id, revision, erased`;
  let hasChanged = after.revision !== before?.revision;
  for (const { path, time, source, glimpses } of snapshots) {
    const glimpse = glimpses.find((one) => breachKey(one) === breachKey({ track, zone, kind }));
    const { count } = glimpse
      ? await sql`
        UPDATE violations SET snapshot = ${path}, snapshot_at = to_timestamp(${time}),
          snapshot_blurred = false, blur_due = coalesce(blur_due, now()), clarity = ${glimpse.clarity},
          box = ${glimpse.box}::float8[], width = ${source.width}, height = ${source.height},
          revision = revision + ${hasChanged ? 0 : 1}
        WHERE id = ${after.id} AND keeps_evidence
          AND (snapshot IS NULL OR clarity < ${glimpse.clarity}::real)`
      : { count: 0 };
    hasChanged ||= count > 0;
  }
  for (const { minute, seconds } of minutes) {
    await sql`
      INSERT INTO violation_minutes VALUES (${after.id}, to_timestamp(${minute}), ${seconds})
      ON CONFLICT (violation_id, minute)
        DO UPDATE SET seconds = violation_minutes.seconds + excluded.seconds`;
  }
  if (hasChanged && !after.erased) {
    await announce(sql, 'violation', after.id);
  }
}

/** Ends, at the time they were last seen, the violations that nothing reports on any more. */
export async function endAbandonedViolations(sql: Database): Promise<void> {
  await sql`
    WITH changes AS (
      UPDATE violations SET ended = true, revision = revision + 1
      WHERE NOT ended AND written_at < now() - make_interval(secs => ${ABANDONED_SECONDS})
      RETURNING id, erased
    )
    SELECT pg_notify('violation', id::text) FROM changes WHERE NOT erased`;
}
