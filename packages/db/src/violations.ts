import type { Page, Violation, ViolationKind } from '@banksman/domain';
import type { Database } from './connection.ts';
import { type Paging, pageOf, positionOf } from './paging.ts';

export interface ViolationFilter {
  cameraId?: string | undefined;
  kind?: ViolationKind | undefined;
  ongoing?: boolean | undefined;
}

type Row = Omit<Violation, 'startedAt' | 'endedAt' | 'snapshotUrl'> & {
  startedAt: Date;
  endedAt: Date | null;
  hasSnapshot: boolean;
};

function selectViolations(sql: Database) {
  return sql`
    SELECT violations.id, camera_id, cameras.name AS camera_name, kind, zone, track, started_at,
      CASE WHEN ended THEN last_seen_at END AS ended_at, box, width, height, revision,
      demo IS NOT DISTINCT FROM 'simulated' AS simulated, snapshot IS NOT NULL AS has_snapshot
    FROM violations JOIN cameras ON cameras.id = camera_id`;
}

function toViolation({ hasSnapshot, ...row }: Row): Violation {
  return {
    ...row,
    startedAt: row.startedAt.toISOString(),
    endedAt: row.endedAt?.toISOString() ?? null,
    snapshotUrl: hasSnapshot ? `/api/v1/violations/${row.id}/snapshot` : null,
  };
}

export async function findViolation(sql: Database, id: string): Promise<Violation | undefined> {
  const [row] = await sql<Row[]>`${selectViolations(sql)} WHERE violations.id = ${id}`;
  return row && toViolation(row);
}

/** Newest first. */
export async function listViolations(
  sql: Database,
  { cameraId, kind, ongoing, limit, cursor }: ViolationFilter & Paging,
): Promise<Page<Violation>> {
  const after = cursor ? positionOf(cursor) : undefined;
  const rows = await sql<Row[]>`
    ${selectViolations(sql)} WHERE true
    ${cameraId ? sql`AND camera_id = ${cameraId}` : sql``}
    ${kind ? sql`AND kind = ${kind}` : sql``}
    ${ongoing === undefined ? sql`` : ongoing ? sql`AND NOT ended` : sql`AND ended`}
    ${after ? sql`AND (started_at, violations.id) < (${after[0]}::timestamptz, ${after[1]}::uuid)` : sql``}
    ORDER BY started_at DESC, violations.id DESC LIMIT ${limit + 1}`;
  return pageOf(rows.map(toViolation), limit, (violation) => [violation.startedAt, violation.id]);
}

/** The path of a violation's snapshot within the media folder. */
export async function snapshotOf(sql: Database, id: string): Promise<string | undefined> {
  const [row] = await sql`SELECT snapshot FROM violations WHERE id = ${id}`;
  return row?.snapshot ?? undefined;
}
