import type { Breach, Observation } from '@banksman/domain';
import { announce } from './changes.ts';
import type { Database, Transaction } from './connection.ts';
import { addCrop } from './crops.ts';

/** Ingest reports an open violation every few seconds. Silent this long, its ingest has died. */
const ABANDONED_SECONDS = 20;

/**
 * Writes an observation, all or nothing. Writing it again changes nothing, and the order in which
 * observations arrive does not matter. `snapshot` is the path of its picture in the media folder.
 */
export async function writeObservation(
  database: Database,
  observation: Observation,
  snapshot: string | null,
): Promise<void> {
  const { cameraId, lease, sequence } = observation;
  await database.begin(async (sql) => {
    const { count } = await sql`
      UPDATE leases
      SET written = written + int4multirange(int4range(${sequence}::int, ${sequence}::int, '[]'))
      WHERE number = ${lease} AND NOT written @> ${sequence}::int`;
    if (count === 0) {
      return;
    }
    for (const breach of observation.breaches) {
      await writeBreach(sql, observation, breach, breach.isNew ? snapshot : null);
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
  });
}

async function writeBreach(
  sql: Transaction,
  { cameraId, lease, sequence, source }: Observation,
  { track, zone, kind, start, last, ended, box, minutes }: Breach,
  snapshot: string | null,
): Promise<void> {
  const [before] = await sql`
    SELECT revision FROM violations
    WHERE (lease, track, zone, kind) = (${lease}, ${track}, ${zone}, ${kind})`;
  const [after] = await sql<[{ id: string; revision: number }]>`
    INSERT INTO violations AS stored (camera_id, lease, track, zone, kind, started_at, last_seen_at,
      ended, box, width, height, snapshot, sequence)
    VALUES (${cameraId}, ${lease}, ${track}, ${zone}, ${kind}, to_timestamp(${start}),
      to_timestamp(${last}), ${ended}, ${box}::float8[], ${source.width}, ${source.height},
      ${snapshot}, ${sequence})
    ON CONFLICT (lease, track, zone, kind) DO UPDATE SET
      last_seen_at = greatest(stored.last_seen_at, excluded.last_seen_at),
      ended = CASE WHEN excluded.sequence > stored.sequence THEN excluded.ended ELSE stored.ended END,
      snapshot = coalesce(stored.snapshot, excluded.snapshot),
      sequence = greatest(stored.sequence, excluded.sequence),
      written_at = now(),
      revision = stored.revision + (excluded.snapshot IS NOT NULL
        OR (excluded.sequence > stored.sequence AND (stored.ended OR excluded.ended)))::int
    RETURNING id, revision`;
  for (const { minute, seconds } of minutes) {
    await sql`
      INSERT INTO violation_minutes VALUES (${after.id}, to_timestamp(${minute}), ${seconds})
      ON CONFLICT (violation_id, minute)
        DO UPDATE SET seconds = violation_minutes.seconds + excluded.seconds`;
  }
  if (after.revision !== before?.revision) {
    await announce(sql, 'violation', after.id);
  }
}

/** Ends, at the time they were last seen, the violations that nothing reports on any more. */
export async function endAbandonedViolations(sql: Database): Promise<void> {
  await sql`
    WITH changes AS (
      UPDATE violations SET ended = true, revision = revision + 1
      WHERE NOT ended AND written_at < now() - make_interval(secs => ${ABANDONED_SECONDS})
      RETURNING id
    )
    SELECT pg_notify('violation', id::text) FROM changes`;
}
