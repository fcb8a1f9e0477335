import type { Database, Transaction } from './connection.ts';

/** `camera` is any change to one; `watching` one to the cameras, zones or uniforms to watch with. */
type Topic = 'violation' | 'fault' | 'camera' | 'watching';

/** Tells listeners, once the transaction commits, that the row with this id has changed. */
export async function announce(sql: Database | Transaction, topic: Topic, id: string) {
  await sql`SELECT pg_notify(${topic}, ${id})`;
}

export async function announceCamera(sql: Transaction, id: string): Promise<void> {
  await announce(sql, 'watching', id);
  await announce(sql, 'camera', id);
}

/** `onGap` is called after a lost connection, during which changes went unheard. */
export async function listen(
  sql: Database,
  topic: Topic,
  onChange: (id: string) => void,
  onGap: () => void = () => {},
): Promise<void> {
  let connections = 0;
  await sql.listen(topic, onChange, () => connections++ > 0 && onGap());
}
