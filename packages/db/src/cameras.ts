import { type Camera, NO_READINGS, type Page, type Readings, type Zone } from '@banksman/domain';
import type { Database } from './connection.ts';
import { SILENT_SECONDS, UNWATCHED } from './health.ts';
import { type Paging, pageOf, positionOf } from './paging.ts';

export interface SealedUrls {
  sealedUrl: Buffer;
  sealedSubUrl: Buffer | null;
}

export interface WatchedCamera extends SealedUrls {
  id: string;
  name: string;
  zones: Zone[];
  timeZone: string;
  view: Buffer | null;
  viewNumber: number;
  /** In epoch seconds. */
  viewChangedAt: number | null;
}

type Row = Omit<Camera, 'createdAt' | 'health'> & {
  createdAt: Date;
  readings: Partial<Readings>;
  faults: Camera['health']['faults'];
  lastError: string | null;
  lastErrorAt: Date | null;
};

function selectCameras(sql: Database) {
  return sql`
    SELECT id, name, site_id, shown_url AS url, shown_sub_url AS sub_url, demo, width,
      height, zones, created_at, readings, last_error, last_error_at,
      CASE WHEN paused THEN 'paused' WHEN unwatched THEN 'offline' ELSE status END AS status,
      CASE WHEN unwatched AND NOT paused THEN ${UNWATCHED} ELSE problem END AS problem,
      ARRAY(SELECT kind FROM faults WHERE camera_id = cameras.id AND ended_at IS NULL ORDER BY kind)
        AS faults
    FROM cameras JOIN camera_health ON camera_id = id,
      LATERAL (SELECT reported_at < now() - make_interval(secs => ${SILENT_SECONDS}) AS unwatched) AS age
    WHERE removed_at IS NULL`;
}

function toCamera({ readings, faults, lastError: message, lastErrorAt, ...row }: Row): Camera {
  const lastError = message && lastErrorAt ? { message, at: lastErrorAt.toISOString() } : null;
  const health = { ...NO_READINGS, ...readings, faults, lastError };
  return { ...row, health, createdAt: row.createdAt.toISOString() };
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

export async function allCameras(sql: Database): Promise<Camera[]> {
  return (await sql<Row[]>`${selectCameras(sql)} ORDER BY created_at, id`).map(toCamera);
}

export async function camerasToWatch(sql: Database): Promise<WatchedCamera[]> {
  return sql<WatchedCamera[]>`
    SELECT cameras.id, cameras.name, sealed_url, sealed_sub_url, zones, time_zone, view, view_number, (
      SELECT extract(epoch FROM started_at)::float8 FROM faults
      WHERE camera_id = cameras.id AND kind = 'view_changed' AND ended_at IS NULL
    ) AS view_changed_at
    FROM cameras JOIN sites ON sites.id = site_id
    WHERE cameras.removed_at IS NULL AND NOT paused`;
}

/** Does nothing if someone has accepted another view since `number` was read. */
export async function saveView(sql: Database, id: string, number: number, view: Uint8Array) {
  await sql`
    UPDATE cameras SET view = ${view}
    WHERE id = ${id} AND view_number = ${number} AND removed_at IS NULL`;
}

/** Returns the number that this watch's observations must bear. */
export async function takeLease(sql: Database, cameraId: string): Promise<number> {
  const [lease] = await sql<[{ number: number }]>`
    INSERT INTO leases (camera_id) VALUES (${cameraId}) RETURNING number`;
  return lease.number;
}
