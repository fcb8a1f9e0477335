/** The list with the item put in, or taken out if it was there. */
export function toggled<Item>(items: Item[], item: Item): Item[] {
  return items.includes(item) ? items.filter((other) => other !== item) : [...items, item];
}

/** The list with `next` in the place of the item that has its key. */
export function replaced<Item extends { key: number }>(items: Item[], next: Item): Item[] {
  return items.map((item) => (item.key === next.key ? next : item));
}
