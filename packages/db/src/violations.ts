import type { Page, Violation, ViolationKind } from '@banksman/domain';
import type { Database } from './connection.ts';
import { type Paging, pageOf, positionOf } from './paging.ts';

export interface ViolationFilter {
  cameraId?: string | undefined;
  kind?: ViolationKind | undefined;
  ongoing?: boolean | undefined;
  pinned?: boolean | undefined;
}

type Row = Omit<Violation, 'startedAt' | 'endedAt' | 'snapshotUrl' | 'clipUrl'> & {
  startedAt: Date;
  endedAt: Date | null;
  hasSnapshot: boolean;
  hasClip: boolean;
};

function selectViolations(sql: Database) {
  return sql`
    SELECT violations.id, camera_id, cameras.name AS camera_name, kind, zone, track, started_at,
      CASE WHEN ended THEN last_seen_at END AS ended_at, box, width, height, revision,
      demo IS NOT DISTINCT FROM 'simulated' AS simulated, snapshot IS NOT NULL AS has_snapshot,
      severity, pinned, blurred_clip IS NOT NULL OR EXISTS (
        SELECT FROM segments WHERE segments.camera_id = cameras.id AND during && clip_span
      ) AS has_clip
    FROM violations JOIN cameras ON cameras.id = camera_id AND NOT erased`;
}

function toViolation({ hasSnapshot, hasClip, ...row }: Row): Violation {
  return {
    ...row,
    startedAt: row.startedAt.toISOString(),
    endedAt: row.endedAt?.toISOString() ?? null,
    snapshotUrl: hasSnapshot ? `/api/v1/violations/${row.id}/snapshot` : null,
    clipUrl: hasClip ? `/api/v1/violations/${row.id}/clip` : null,
  };
}

export async function findViolation(sql: Database, id: string): Promise<Violation | undefined> {
  const [row] = await sql<Row[]>`${selectViolations(sql)} WHERE violations.id = ${id}`;
  return row && toViolation(row);
}

/** Newest first. */
export async function listViolations(
  sql: Database,
  { cameraId, kind, ongoing, pinned, limit, cursor }: ViolationFilter & Paging,
): Promise<Page<Violation>> {
  const after = cursor ? positionOf(cursor) : undefined;
  const rows = await sql<Row[]>`
    ${selectViolations(sql)} WHERE true
    ${cameraId ? sql`AND camera_id = ${cameraId}` : sql``}
    ${kind ? sql`AND kind = ${kind}` : sql``}
    ${ongoing === undefined ? sql`` : ongoing ? sql`AND NOT ended` : sql`AND ended`}
    ${pinned === undefined ? sql`` : sql`AND pinned = ${pinned}`}
    ${after ? sql`AND (started_at, violations.id) < (${after[0]}::timestamptz, ${after[1]}::uuid)` : sql``}
    ORDER BY started_at DESC, violations.id DESC LIMIT ${limit + 1}`;
  return pageOf(rows.map(toViolation), limit, (violation) => [violation.startedAt, violation.id]);
}
