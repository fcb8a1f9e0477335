import type { Span } from '@banksman/domain';
import type { Database, Transaction } from './connection.ts';

/** A span of epoch seconds, as a range. */
export function rangeOf(sql: Database | Transaction, { from, to }: Span) {
  return sql`tstzrange(to_timestamp(${from}), to_timestamp(${Math.max(from, to)}), '[]')`;
}

/** A range's ends, as the columns of a `Span`. */
export function endsOf(sql: Database | Transaction, column: string) {
  return sql`
    extract(epoch FROM lower(${sql(column)}))::float8 AS "from",
    extract(epoch FROM upper(${sql(column)}))::float8 AS "to"`;
}
