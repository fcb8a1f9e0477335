import {
  type Camera,
  type NewCamera,
  type Page,
  parseCameraAddress,
  type Zone,
} from '@banksman/domain';
import type { SecretBox } from '@banksman/service';
import { announce } from './changes.ts';
import type { Database, Transaction } from './connection.ts';
import { type Paging, pageOf, positionOf } from './paging.ts';
import { lessonsFor } from './uniforms.ts';

export interface DemoCamera extends NewCamera {
  demo: NonNullable<Camera['demo']>;
  source: string;
  /** What it starts with. Later changes to them are kept. */
  zones?: Zone[];
}

export interface WatchedCamera {
  id: string;
  name: string;
  sealedUrl: Buffer;
  zones: Zone[];
}

type Row = Omit<Camera, 'createdAt'> & { createdAt: Date };

function selectCameras(sql: Database) {
  return sql`
    SELECT id, name, shown_url AS url, status, problem, demo, width, height, zones, created_at
    FROM cameras JOIN camera_health ON camera_id = id
    WHERE removed_at IS NULL`;
}

function toCamera(row: Row): Camera {
  return { ...row, createdAt: row.createdAt.toISOString() };
}

export async function findCamera(sql: Database, id: string): Promise<Camera | undefined> {
  const [row] = await sql<Row[]>`${selectCameras(sql)} AND id = ${id}`;
  return row && toCamera(row);
}

/** Oldest first. */
export async function listCameras(sql: Database, { limit, cursor }: Paging): Promise<Page<Camera>> {
  const after = cursor ? positionOf(cursor) : undefined;
  const rows = await sql<Row[]>`
    ${selectCameras(sql)}
    ${after ? sql`AND (created_at, id) > (${after[0]}::timestamptz, ${after[1]}::uuid)` : sql``}
    ORDER BY created_at, id LIMIT ${limit + 1}`;
  return pageOf(rows.map(toCamera), limit, (camera) => [camera.createdAt, camera.id]);
}

async function insert(sql: Transaction, box: SecretBox, camera: NewCamera & Partial<DemoCamera>) {
  const { shown, secret } = parseCameraAddress(camera.url);
  const [row] = await sql<[{ id: string }]>`
    INSERT INTO cameras (name, shown_url, sealed_url, demo, demo_source, zones, created_at)
    VALUES (${camera.name}, ${shown}, ${box.seal(secret)}, ${camera.demo ?? null},
      ${camera.source ?? null}, ${sql.json(camera.zones ?? [])}, clock_timestamp())
    ON CONFLICT (demo_source) DO UPDATE
      SET shown_url = excluded.shown_url, sealed_url = excluded.sealed_url, removed_at = NULL
    RETURNING id`;
  await sql`INSERT INTO camera_health (camera_id) VALUES (${row.id}) ON CONFLICT DO NOTHING`;
  await announce(sql, 'watching', row.id);
  await announce(sql, 'camera', row.id);
  return row.id;
}

/** Returns the new camera's id. */
export function addCamera(database: Database, box: SecretBox, camera: NewCamera): Promise<string> {
  return database.begin((sql) => insert(sql, box, camera));
}

/** Makes these the demo's cameras. Any others are removed, and keep their history. */
export async function setDemoCameras(database: Database, box: SecretBox, cameras: DemoCamera[]) {
  await database.begin(async (sql) => {
    await sql`UPDATE cameras SET removed_at = now() WHERE demo IS NOT NULL AND removed_at IS NULL`;
    for (const camera of cameras) {
      await insert(sql, box, camera);
    }
  });
}

/** Stops watching a camera and forgets its password. Its history stays. False if there is none. */
export function removeCamera(database: Database, id: string): Promise<boolean> {
  return database.begin(async (sql) => {
    const { count } = await sql`
      UPDATE cameras SET removed_at = now(), sealed_url = '' WHERE id = ${id} AND removed_at IS NULL`;
    await announce(sql, 'watching', id);
    await announce(sql, 'camera', id);
    return count > 0;
  });
}

/** False if there is no such camera. */
export function setZones(database: Database, id: string, zones: Zone[]): Promise<boolean> {
  return database.begin(async (sql) => {
    await lessonsFor(sql, zones);
    const { count } = await sql`
      UPDATE cameras SET zones = ${sql.json(zones)} WHERE id = ${id} AND removed_at IS NULL`;
    await announce(sql, 'watching', id);
    await announce(sql, 'camera', id);
    return count > 0;
  });
}

export async function camerasToWatch(sql: Database): Promise<WatchedCamera[]> {
  return sql<
    WatchedCamera[]
  >`SELECT id, name, sealed_url, zones FROM cameras WHERE removed_at IS NULL`;
}

/** Returns the number that this watch's observations must bear. */
export async function takeLease(sql: Database, cameraId: string): Promise<number> {
  const [lease] = await sql<[{ number: number }]>`
    INSERT INTO leases (camera_id) VALUES (${cameraId}) RETURNING number`;
  return lease.number;
}
