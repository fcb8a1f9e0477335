import {
  codeOf,
  MAX_SITES,
  type NewSite,
  type Site,
  type SiteChange,
  UserError,
} from '@banksman/domain';
import { announce } from './changes.ts';
import type { Database, Transaction } from './connection.ts';

const UNIQUE_VIOLATION = '23505';

function nameTaken(error: unknown): never {
  throw codeOf(error) === UNIQUE_VIOLATION
    ? new UserError('name: there is already a site with that name')
    : error;
}

/** Oldest first. There is always one. */
export async function listSites(sql: Database | Transaction): Promise<Site[]> {
  return sql<Site[]>`
    SELECT id, name, time_zone, blur_evidence FROM sites WHERE removed_at IS NULL ORDER BY created_at`;
}

export async function addSite(sql: Database | Transaction, site: NewSite): Promise<Site> {
  if ((await listSites(sql)).length >= MAX_SITES) {
    throw new UserError(`There can be ${MAX_SITES} sites. Remove one first.`);
  }
  const [row] = await sql<[Site]>`
    INSERT INTO sites (name, time_zone, blur_evidence)
    VALUES (${site.name}, ${site.timeZone}, ${site.blurEvidence ?? false})
    RETURNING id, name, time_zone, blur_evidence`.catch(nameTaken);
  return row;
}

/** Nothing if there is no such site. */
export function changeSite(database: Database, id: string, change: SiteChange) {
  return database.begin(async (sql) => {
    const [row] = await sql<Site[]>`
      UPDATE sites SET name = coalesce(${change.name ?? null}, name),
        time_zone = coalesce(${change.timeZone ?? null}, time_zone),
        blur_evidence = coalesce(${change.blurEvidence ?? null}, blur_evidence)
      WHERE id = ${id} AND removed_at IS NULL
      RETURNING id, name, time_zone, blur_evidence`.catch(nameTaken);
    if (row?.blurEvidence) {
      await sql`
        DELETE FROM tasks USING cameras
        WHERE cameras.id = camera_id AND site_id = ${id} AND request->>'faces' = 'shown'`;
    }
    await announce(sql, 'watching', id);
    return row;
  });
}

/** False if there is no such site. The history of its removed cameras stays. */
export function removeSite(database: Database, id: string): Promise<boolean> {
  return database.begin(async (sql) => {
    await sql`LOCK TABLE sites IN EXCLUSIVE MODE`;
    const { count } = await sql`
      UPDATE sites SET removed_at = now() WHERE id = ${id} AND removed_at IS NULL`;
    const cameras = await sql`SELECT FROM cameras WHERE site_id = ${id} AND removed_at IS NULL`;
    if (cameras.length > 0) {
      throw new UserError('This site still has cameras. Move or remove them first.');
    }
    if ((await listSites(sql)).length === 0) {
      throw new UserError('This is the only site. Rename it instead.');
    }
    return count > 0;
  });
}

/** The id of this site, or of the oldest if none is given. It cannot be removed meanwhile. */
export async function holdSite(sql: Transaction, id: string | undefined): Promise<string> {
  const [site] = await sql<{ id: string }[]>`
    SELECT id FROM sites WHERE removed_at IS NULL ${id ? sql`AND id = ${id}` : sql``}
    ORDER BY created_at LIMIT 1 FOR KEY SHARE`;
  if (!site) {
    throw new UserError('siteId: there is no such site');
  }
  return site.id;
}
