import type { Camera, CameraAddress, Zone } from '@banksman/domain';
import type { SecretBox } from '@banksman/service';
import type { SealedUrls } from './cameras.ts';
import { announceCamera } from './changes.ts';
import type { Database, Transaction } from './connection.ts';
import { forgetHealth } from './health.ts';
import { holdSite } from './sites.ts';

export interface Streams {
  main: CameraAddress;
  sub: CameraAddress | null;
}

export interface Registration {
  name: string;
  siteId?: string | undefined;
  streams: Streams;
}

export interface Demo {
  demo: NonNullable<Camera['demo']>;
  source: string;
  /** What it starts with. Later changes to them are kept. */
  zones?: Zone[] | undefined;
}

export interface Registered extends SealedUrls {
  id: string;
  name: string;
  siteId: string;
  url: string;
  subUrl: string | null;
}

/** One change to the cameras at a time, so that two imports of one list cannot both add to them. */
export function changingCameras<Result>(
  database: Database,
  change: (sql: Transaction) => Promise<Result>,
): Promise<Result> {
  return database.begin(async (sql) => {
    await sql`SELECT pg_advisory_xact_lock(hashtext('banksman cameras'))`;
    return change(sql);
  }) as Promise<Result>;
}

/** Every camera but the demo's, or the one with this id. */
export async function registeredCameras(sql: Database | Transaction, id?: string) {
  return sql<Registered[]>`
    SELECT id, name, site_id, shown_url AS url, shown_sub_url AS sub_url, sealed_url, sealed_sub_url
    FROM cameras WHERE removed_at IS NULL AND ${id ? sql`id = ${id}` : sql`demo IS NULL`}
    ORDER BY created_at, id`;
}

/** Returns the new camera's id. */
export async function addCamera(
  sql: Transaction,
  box: SecretBox,
  { name, siteId, streams: { main, sub }, demo, source, zones }: Registration & Partial<Demo>,
): Promise<string> {
  const site = await holdSite(sql, siteId);
  // Lists go by this time, which has only milliseconds, and should keep the order of an import.
  const [row] = await sql<[{ id: string }]>`
    INSERT INTO cameras (name, site_id, shown_url, sealed_url, shown_sub_url, sealed_sub_url, demo,
      demo_source, zones, created_at)
    VALUES (${name}, ${site}, ${main.shown}, ${box.seal(main.secret)}, ${sub?.shown ?? null},
      ${sub && box.seal(sub.secret)}, ${demo ?? null}, ${source ?? null}, ${sql.json(zones ?? [])},
      greatest(clock_timestamp(), (SELECT max(created_at) + interval '1 ms' FROM cameras)))
    ON CONFLICT (demo_source) DO UPDATE
      SET shown_url = excluded.shown_url, sealed_url = excluded.sealed_url, removed_at = NULL,
        shown_sub_url = NULL, sealed_sub_url = NULL, site_id = excluded.site_id
    RETURNING id`;
  await sql`INSERT INTO camera_health (camera_id) VALUES (${row.id}) ON CONFLICT DO NOTHING`;
  await announceCamera(sql, row.id);
  return row.id;
}

type Change = { [Key in keyof Registration]?: Registration[Key] | undefined } & {
  paused?: boolean | undefined;
};

/** False if there is no such camera. Giving `streams` makes it connect again. */
export async function changeCamera(
  sql: Transaction,
  box: SecretBox,
  id: string,
  { name, siteId, streams, paused }: Change,
): Promise<boolean> {
  const site = siteId && (await holdSite(sql, siteId));
  const { count } = await sql`
    UPDATE cameras SET name = coalesce(${name ?? null}, name),
      site_id = coalesce(${site ?? null}, site_id), paused = coalesce(${paused ?? null}, paused)
    WHERE id = ${id} AND removed_at IS NULL`;
  if (count > 0 && streams) {
    const { main, sub } = streams;
    await sql`
      UPDATE cameras SET shown_url = ${main.shown}, sealed_url = ${box.seal(main.secret)},
        shown_sub_url = ${sub?.shown ?? null}, sealed_sub_url = ${sub && box.seal(sub.secret)}
      WHERE id = ${id}`;
  }
  if (paused) {
    await forgetHealth(sql, id);
  } else if (paused === false) {
    await sql`UPDATE camera_health SET reported_at = now() WHERE camera_id = ${id}`;
  }
  await announceCamera(sql, id);
  return count > 0;
}

/** Stops watching a camera and forgets its password. Its history stays. False if there is none. */
export async function removeCamera(sql: Transaction, id: string): Promise<boolean> {
  const { count } = await sql`
    UPDATE cameras SET removed_at = now(), sealed_url = '', sealed_sub_url = NULL, view = NULL
    WHERE id = ${id} AND removed_at IS NULL`;
  await forgetHealth(sql, id);
  await announceCamera(sql, id);
  return count > 0;
}

/** Makes these the demo's cameras. Any others are removed, and keep their history. */
export function setDemoCameras(
  database: Database,
  box: SecretBox,
  cameras: (Registration & Demo)[],
) {
  return changingCameras(database, async (sql) => {
    const earlier = await sql`SELECT id FROM cameras WHERE demo IS NOT NULL AND removed_at IS NULL`;
    for (const { id } of earlier) {
      await removeCamera(sql, id);
    }
    for (const camera of cameras) {
      await addCamera(sql, box, camera);
    }
  });
}
