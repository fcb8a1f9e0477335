import { UserError } from '@banksman/domain';
import type { z } from 'zod';
import { tableText } from '../table.ts';

export interface Output {
  dataDir?: string;
  json?: boolean;
}

/** Prints a list as the API would give it, or as a table. */
export function show<Item>(
  { json }: Output,
  items: Item[],
  heading: string[],
  rowOf: (item: Item) => (string | number)[],
): void {
  const plain = (item: Item) => rowOf(item).map((cell) => String(cell).replace(/\p{Cc}/gu, ' '));
  console.log(
    json ? JSON.stringify({ items }) : tableText({ heading, rows: items.map(plain) }, Infinity),
  );
}

export function checkedInput<Schema extends z.ZodType>(schema: Schema, input: unknown) {
  const { data, error } = schema.safeParse(input);
  if (error) {
    throw new UserError(`${error.issues[0]?.path.join('.')}: ${error.issues[0]?.message}`);
  }
  return data;
}
