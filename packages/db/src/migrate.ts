import { readdir, readFile } from 'node:fs/promises';
import { ownTimeZone, UserError } from '@banksman/domain';
import type { Database } from './connection.ts';

const FOLDER = new URL('../migrations/', import.meta.url);
const OLDEST_POSTGRES = 14;

/** Brings the tables up to date, all or nothing, and once however many processes ask. */
export async function migrate(database: Database): Promise<void> {
  const names = (await readdir(FOLDER)).sort();
  await database.begin(async (sql) => {
    const [server] = await sql`SELECT current_setting('server_version_num')::int / 10000 AS major`;
    if (server?.major < OLDEST_POSTGRES) {
      throw new UserError(
        `Banksman needs Postgres ${OLDEST_POSTGRES} or later, not ${server?.major}.`,
      );
    }
    await sql`SELECT pg_advisory_xact_lock(hashtext('banksman migrations'))`;
    await sql`CREATE TABLE IF NOT EXISTS migrations (name text PRIMARY KEY)`;
    const done = (await sql<{ name: string }[]>`SELECT name FROM migrations`).map(
      ({ name }) => name,
    );
    if (done.some((name) => !names.includes(name))) {
      throw new UserError('This data was written by a newer Banksman. Upgrade before opening it.');
    }
    await sql`SELECT set_config('banksman.time_zone', ${ownTimeZone()}, true)`;
    for (const name of names.filter((candidate) => !done.includes(candidate))) {
      await sql.unsafe(await readFile(new URL(name, FOLDER), 'utf8'));
      await sql`INSERT INTO migrations VALUES (${name})`;
    }
  });
}
