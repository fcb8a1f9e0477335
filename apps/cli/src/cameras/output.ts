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
