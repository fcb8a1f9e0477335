import { type Mask, masksOf, type Span, type Zone } from '@banksman/domain';
import { announceCamera } from './changes.ts';
import type { Database, Transaction } from './connection.ts';
import { endFaults } from './faults.ts';
import { rangeOf } from './spans.ts';
import { lessonsFor } from './uniforms.ts';

/** Footage is cut at keyframes, which can lie this long before the part that is asked for. */
const LEAD_SECONDS = 60;

async function setMasks(sql: Transaction, cameraId: string, masks: Mask[]): Promise<void> {
  const wanted = sql`SELECT value FROM jsonb_array_elements(${sql.json(masks)})`;
  await sql`
    UPDATE masks SET during = tstzrange(lower(during), greatest(lower(during), now()))
    WHERE camera_id = ${cameraId} AND upper_inf(during) AND polygon NOT IN (${wanted})`;
  const { count } = await sql`
    INSERT INTO masks (camera_id, polygon) SELECT ${cameraId}, value FROM (
      ${wanted} EXCEPT SELECT polygon FROM masks WHERE camera_id = ${cameraId} AND upper_inf(during)
    ) AS added`;
  if (count > 0) {
    // These were made without the new mask, and could otherwise still be fetched.
    await sql`DELETE FROM tasks WHERE kind = 'export' AND camera_id = ${cameraId}`;
    await sql`
      DELETE FROM crops
      WHERE camera_id = ${cameraId} AND NOT EXISTS (SELECT FROM marks WHERE crop_id = crops.id)`;
  }
}

/** Also accepts the camera's present view, which the zones are drawn on. False if there is none. */
export function setZones(database: Database, id: string, zones: Zone[]): Promise<boolean> {
  return database.begin(async (sql) => {
    await lessonsFor(sql, zones);
    const { count } = await sql`
      UPDATE cameras SET zones = ${sql.json(zones)}, view = NULL, view_number = view_number + 1
      WHERE id = ${id} AND removed_at IS NULL`;
    if (count > 0) {
      await setMasks(sql, id, masksOf(zones));
      await endFaults(sql, id, ['view_changed']);
      await announceCamera(sql, id);
    }
    return count > 0;
  });
}

/** What must be hidden in a camera's footage. */
export interface Privacy {
  /** Those that it has now, and those that it had then. */
  masks: Mask[];
  blurEvidence: boolean;
}

/** Nothing if there has never been such a camera. */
export async function privacyOf(sql: Database, cameraId: string, { from, to }: Span) {
  const [privacy] = await sql<Privacy[]>`
    SELECT blur_evidence, (
      SELECT coalesce(jsonb_agg(DISTINCT polygon), '[]') FROM masks
      WHERE camera_id = cameras.id
        AND (upper_inf(during) OR during && ${rangeOf(sql, { from: from - LEAD_SECONDS, to })})
    ) AS masks
    FROM cameras JOIN sites ON sites.id = site_id WHERE cameras.id = ${cameraId}`;
  return privacy;
}
