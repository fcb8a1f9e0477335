import type { Box, Crop, Garment, Mark } from '@banksman/domain';
import type { Database, Transaction } from './connection.ts';

/** Crops that nobody has marked are kept this long, and no more than the newest few. */
const KEPT_HOURS = 24;
const KEPT_PER_CAMERA = 40;
const KEPT_UPLOADED = 200;

export interface StoredCrop {
  id: string;
  origin: string;
  cameraName: string | null;
  takenAt: Date;
  embedder: string | null;
  embedding: number[] | null;
  mark: Mark | null;
}

export async function addCrop(
  sql: Database | Transaction,
  cameraId: string | null,
  origin: string,
  { jpeg, box }: Crop,
): Promise<void> {
  await sql`
    INSERT INTO crops (camera_id, origin, jpeg, box)
    VALUES (${cameraId}, ${origin}, ${jpeg}, ${box}::float8[])`;
}

export async function findCrop(sql: Database, id: string): Promise<Crop | undefined> {
  const [row] = await sql<
    { jpeg: Buffer; box: Box }[]
  >`SELECT jpeg, box FROM crops WHERE id = ${id}`;
  return row;
}

function selectCrops(sql: Database, uniformId: string) {
  return sql`
    SELECT crops.id, origin, cameras.name AS camera_name, taken_at, embedder, embedding, mark
    FROM crops LEFT JOIN cameras ON cameras.id = camera_id
      LEFT JOIN current_marks ON crop_id = crops.id AND uniform_id = ${uniformId}`;
}

/** The last marked first. */
export async function markedCrops(sql: Database, uniformId: string): Promise<StoredCrop[]> {
  return sql<
    StoredCrop[]
  >`${selectCrops(sql, uniformId)} WHERE mark IS NOT NULL ORDER BY number DESC`;
}

/** The newest crops that have no mark for this uniform. The last hour's uploads come first. */
export async function unmarkedCrops(sql: Database, uniformId: string, limit: number) {
  return sql<StoredCrop[]>`
    ${selectCrops(sql, uniformId)} WHERE mark IS NULL
    ORDER BY (camera_id IS NULL AND taken_at > now() - interval '1 hour') DESC, taken_at DESC, crops.id
    LIMIT ${limit}`;
}

export async function setEmbedding(
  sql: Database,
  id: string,
  { embedder, embedding }: Pick<Garment, 'embedder'> & Partial<Garment>,
): Promise<void> {
  await sql`
    UPDATE crops SET embedder = ${embedder}, embedding = ${embedding ?? null}::real[] WHERE id = ${id}`;
}

export async function forgetOldCrops(sql: Database): Promise<void> {
  await sql`
    DELETE FROM crops USING (
      SELECT id, row_number() OVER (PARTITION BY camera_id ORDER BY taken_at DESC) AS place
      FROM crops WHERE NOT EXISTS (SELECT FROM marks WHERE crop_id = crops.id)
    ) AS unmarked
    WHERE crops.id = unmarked.id AND (
      taken_at < now() - make_interval(hours => ${KEPT_HOURS})
      OR place > CASE WHEN camera_id IS NULL THEN ${KEPT_UPLOADED}::int ELSE ${KEPT_PER_CAMERA}::int END)`;
}
