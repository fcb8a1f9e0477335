import { type Page, UserError } from '@banksman/domain';
import { z } from 'zod';

export interface Paging {
  limit: number;
  cursor?: string | undefined;
}

const positionSchema = z.tuple([z.iso.datetime(), z.uuid()]);
type Position = [time: string, id: string];

export function positionOf(cursor: string): Position {
  const position = positionSchema.safeParse(Buffer.from(cursor, 'base64url').toString().split(' '));
  if (!position.success) {
    throw new UserError('cursor: use the nextCursor of the page before, unchanged.');
  }
  return position.data;
}

/** Makes a page of rows that were fetched with a limit one higher than the page's. */
export function pageOf<Item>(
  rows: Item[],
  limit: number,
  place: (item: Item) => Position,
): Page<Item> {
  const items = rows.slice(0, limit);
  const last = rows.length > limit ? items.at(-1) : undefined;
  return {
    items,
    nextCursor: last ? Buffer.from(place(last).join(' ')).toString('base64url') : null,
  };
}
