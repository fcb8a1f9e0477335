import { type Span, UserError } from '@banksman/domain';
import { announce } from './changes.ts';
import type { Database, Transaction } from './connection.ts';
import { endsOf } from './spans.ts';

const BLUR_RETRY_MINUTES = 10;

/** Where a violation's snapshot and clip are. Paths are within the media folder. */
export interface Evidence {
  id: string;
  cameraId: string;
  /** From its start to when it was last seen, in epoch seconds. */
  seen: Span;
  snapshot: string | null;
  snapshotAt: number;
  snapshotBlurred: boolean;
  /** The part of the recording that is its clip, unless that has been replaced by a file. */
  clipSpan: Span | null;
  blurredClip: string | null;
}

export async function evidenceOf(sql: Database, id: string): Promise<Evidence | undefined> {
  type Row = Omit<Evidence, 'seen' | 'clipSpan'> & Span & { start: number; last: number };
  const [row] = await sql<Row[]>`
    SELECT id, camera_id, snapshot, snapshot_blurred, blurred_clip, ${endsOf(sql, 'clip_span')},
      extract(epoch FROM coalesce(snapshot_at, started_at))::float8 AS snapshot_at,
      extract(epoch FROM started_at)::float8 AS start, extract(epoch FROM last_seen_at)::float8 AS last
    FROM violations WHERE id = ${id} AND NOT erased`;
  if (!row) {
    return undefined;
  }
  const { from, to, start, last, ...rest } = row;
  return { ...rest, seen: { from: start, to: last }, clipSpan: from ? { from, to } : null };
}

/** What is set on a violation whose evidence is given up. */
export function withoutEvidence(sql: Database | Transaction) {
  return sql`keeps_evidence = false, snapshot = NULL, clip_span = NULL, blurred_clip = NULL,
    blur_due = NULL, revision = revision + 1`;
}

/** False if there is no such violation. */
export function pinViolation(database: Database, id: string, pinned: boolean): Promise<boolean> {
  return database.begin(async (sql) => {
    const { count } = await sql`
      UPDATE violations SET pinned = ${pinned}, revision = revision + (pinned <> ${pinned})::int
      WHERE id = ${id} AND NOT erased`;
    if (count > 0) {
      await announce(sql, 'violation', id);
    }
    return count > 0;
  });
}

/** False if there is no such violation. Its time stays in the totals. */
export function eraseViolation(database: Database, id: string): Promise<boolean> {
  return database.begin(async (sql) => {
    const [row] = await sql`
      UPDATE violations SET erased = true, ${withoutEvidence(sql)}
      WHERE id = ${id} AND NOT erased RETURNING pinned`;
    if (row?.pinned) {
      throw new UserError('This violation is pinned. Unpin it first.');
    }
    if (row) {
      await sql`DELETE FROM tasks WHERE violation_id = ${id}`;
      await announce(sql, 'violation', id);
    }
    return row !== undefined;
  });
}

/** The next evidence that a site wants blurred. Should that fail, it comes up again later. */
export async function takeEvidenceToBlur(sql: Database): Promise<Evidence | undefined> {
  const [row] = await sql`
    UPDATE violations SET blur_due = now() + make_interval(mins => ${BLUR_RETRY_MINUTES})
    WHERE id = (
      SELECT due.id FROM cameras JOIN sites ON sites.id = site_id AND blur_evidence,
        LATERAL (
          SELECT id, blur_due FROM violations WHERE camera_id = cameras.id AND blur_due <= now()
          ORDER BY blur_due LIMIT 1
        ) AS due
      ORDER BY due.blur_due LIMIT 1
    ) AND blur_due <= now()
    RETURNING id`;
  return row && evidenceOf(sql, row.id);
}

/** Puts blurred files in the place of evidence, unless that has been given up or has changed. */
export function replaceEvidence(
  database: Database,
  before: Evidence,
  { snapshot, clip }: { snapshot: string | null; clip: string | null },
): Promise<void> {
  return database.begin(async (sql) => {
    const { count } = await sql`
      UPDATE violations SET snapshot = ${snapshot}, snapshot_blurred = true, blurred_clip = ${clip},
        clip_span = NULL, blur_due = NULL
      WHERE id = ${before.id} AND keeps_evidence AND snapshot IS NOT DISTINCT FROM ${before.snapshot}`;
    if (count === 0) {
      const made = [snapshot, clip !== before.blurredClip && clip];
      await loosenFiles(
        sql,
        made.filter((path) => typeof path === 'string'),
      );
    }
  });
}

/** Has files deleted, unless they are some violation's snapshot. */
export async function loosenFiles(sql: Database | Transaction, paths: string[]): Promise<void> {
  await sql`
    INSERT INTO loose_files
    SELECT path FROM unnest(${paths}::text[]) AS path
    WHERE NOT EXISTS (SELECT FROM violations WHERE snapshot = path) ON CONFLICT DO NOTHING`;
}
