import {
  FAULT_KINDS,
  type Fault,
  type FaultKind,
  type OpenFault,
  type Page,
} from '@banksman/domain';
import type { Database, Transaction } from './connection.ts';
import { type Paging, pageOf, positionOf } from './paging.ts';

type Row = Omit<Fault, 'startedAt' | 'endedAt'> & { startedAt: Date; endedAt: Date | null };

function selectFaults(sql: Database) {
  return sql`
    SELECT faults.id, camera_id, name AS camera_name, kind, message, started_at, ended_at
    FROM faults JOIN cameras ON cameras.id = camera_id`;
}

function toFault(row: Row): Fault {
  const endedAt = row.endedAt?.toISOString() ?? null;
  return { ...row, startedAt: row.startedAt.toISOString(), endedAt };
}

export async function findFault(sql: Database, id: string): Promise<Fault | undefined> {
  const [row] = await sql<Row[]>`${selectFaults(sql)} WHERE faults.id = ${id}`;
  return row && toFault(row);
}

export interface FaultFilter {
  cameraId?: string | undefined;
  ongoing?: boolean | undefined;
}

/** Newest first. */
export async function listFaults(
  sql: Database,
  { cameraId, ongoing, limit, cursor }: FaultFilter & Paging,
): Promise<Page<Fault>> {
  const after = cursor ? positionOf(cursor) : undefined;
  const rows = await sql<Row[]>`
    ${selectFaults(sql)} WHERE true
    ${cameraId ? sql`AND camera_id = ${cameraId}` : sql``}
    ${ongoing === undefined ? sql`` : ongoing ? sql`AND ended_at IS NULL` : sql`AND ended_at IS NOT NULL`}
    ${after ? sql`AND (started_at, faults.id) < (${after[0]}::timestamptz, ${after[1]}::uuid)` : sql``}
    ORDER BY started_at DESC, faults.id DESC LIMIT ${limit + 1}`;
  return pageOf(rows.map(toFault), limit, (fault) => [fault.startedAt, fault.id]);
}

export async function endFaults(
  sql: Database | Transaction,
  cameraId: string,
  kinds: readonly FaultKind[] = FAULT_KINDS,
): Promise<void> {
  await sql`
    WITH ended AS (
      UPDATE faults SET ended_at = greatest(started_at, now())
      WHERE camera_id = ${cameraId} AND kind = ANY(${kinds}::text[]) AND ended_at IS NULL
      RETURNING id
    )
    SELECT pg_notify('fault', id::text) FROM ended`;
}

/** Makes these the camera's ongoing faults, apart from any of the kinds that are `spared`. */
export async function setFaults(
  sql: Transaction,
  cameraId: string,
  faults: OpenFault[],
  spared: FaultKind[] = [],
): Promise<void> {
  const kept = [...faults.map(({ kind }) => kind), ...spared];
  await endFaults(
    sql,
    cameraId,
    FAULT_KINDS.filter((kind) => !kept.includes(kind)),
  );
  for (const { kind, message, since } of faults.filter(({ kind }) => !spared.includes(kind))) {
    await sql`
      WITH opened AS (
        INSERT INTO faults (camera_id, kind, message, started_at)
        VALUES (${cameraId}, ${kind}, ${message}, to_timestamp(${since}))
        ON CONFLICT (camera_id, kind) WHERE ended_at IS NULL DO UPDATE SET message = excluded.message
          WHERE faults.message <> excluded.message
        RETURNING id
      )
      SELECT pg_notify('fault', id::text) FROM opened`;
  }
}
