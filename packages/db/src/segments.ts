import {
  instantOf,
  SEGMENT_JOIN_SECONDS,
  type Segment,
  type Span,
  type Timeline,
} from '@banksman/domain';
import type { Database, Transaction } from './connection.ts';
import { endsOf, rangeOf } from './spans.ts';

/** The newest segment's file can be this far ahead of its row. */
const UNREPORTED_SECONDS = 15;
const MAX_MARKED_VIOLATIONS = 5000;

export async function writeSegment(sql: Transaction, cameraId: string, segment: Segment) {
  const { path, run, playable, people } = segment;
  await sql`
    INSERT INTO segments AS stored (path, camera_id, run, during, playable, people)
    VALUES (${path}, ${cameraId}, ${run}, ${rangeOf(sql, segment)}, ${playable}, ${people})
    ON CONFLICT (path) DO UPDATE SET during = range_merge(stored.during, excluded.during),
      people = greatest(stored.people, excluded.people)`;
}

/** In order, those that may hold some of the span. */
export async function segmentsIn(sql: Database, cameraId: string, { from, to }: Span) {
  return sql<Segment[]>`
    SELECT path, run, playable, people, ${endsOf(sql, 'during')} FROM segments
    WHERE camera_id = ${cameraId}
      AND during && ${rangeOf(sql, { from: from - UNREPORTED_SECONDS, to })}
    ORDER BY during`;
}

function joined(spans: Span[], within: Span): Timeline['recorded'] {
  const runs: Span[] = [];
  for (const { from, to } of spans.filter((span) => span.to >= within.from)) {
    const last = runs.at(-1);
    if (last && from - last.to <= SEGMENT_JOIN_SECONDS) {
      last.to = Math.max(last.to, to);
    } else {
      runs.push({ from, to });
    }
  }
  return runs.map(({ from, to }) => ({
    from: instantOf(Math.max(from, within.from)),
    to: instantOf(Math.min(to, within.to)),
  }));
}

export async function timelineOf(sql: Database, cameraId: string, span: Span): Promise<Timeline> {
  const segments = await segmentsIn(sql, cameraId, span);
  const violations = await sql<(Timeline['violations'][number] & { start: Date; last: Date })[]>`
    SELECT id, kind, started_at AS start, last_seen_at AS last FROM violations
    WHERE camera_id = ${cameraId} AND NOT erased AND last_seen_at >= to_timestamp(${span.from})
      AND started_at BETWEEN to_timestamp(${span.from}) - interval '1 day' AND to_timestamp(${span.to})
    ORDER BY started_at DESC LIMIT ${MAX_MARKED_VIOLATIONS}`;
  return {
    recorded: joined(segments, span),
    people: joined(
      segments.filter(({ people }) => people > 0),
      span,
    ),
    violations: violations.reverse().map(({ id, kind, start, last }) => {
      return { id, kind, from: start.toISOString(), to: last.toISOString() };
    }),
  };
}
