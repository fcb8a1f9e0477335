import { MAX_MARKED, type Mark, UserError } from '@banksman/domain';
import type { Database, Transaction } from './connection.ts';

/** A crop, and the mark that it has after a change. */
export interface Marking {
  cropId: string;
  mark: Mark | null;
}

/** `change` gives the id of the crop whose marks it changed, if it changed any. */
function changeMarks(
  database: Database,
  uniformId: string,
  change: (sql: Transaction) => Promise<readonly { cropId: string }[]>,
): Promise<Marking | undefined> {
  return database.begin(async (sql) => {
    await sql`UPDATE uniforms SET embedder = NULL WHERE id = ${uniformId}`;
    const [changed] = await change(sql);
    const marks = await sql<Marking[]>`
      SELECT crop_id, mark FROM current_marks WHERE uniform_id = ${uniformId}`;
    if (marks.length > MAX_MARKED) {
      throw new UserError(`A uniform can have ${MAX_MARKED} marked crops. Clear some first.`);
    }
    const mark = marks.find(({ cropId }) => cropId === changed?.cropId)?.mark ?? null;
    return changed && { cropId: changed.cropId, mark };
  });
}

/** Nothing if there is no such crop. */
export function setMark(database: Database, uniformId: string, cropId: string, mark: Mark) {
  return changeMarks(database, uniformId, async (sql) => {
    await sql`
      INSERT INTO marks (uniform_id, crop_id, mark)
      SELECT ${uniformId}, id, ${mark} FROM crops WHERE id = ${cropId} AND NOT EXISTS (
        SELECT FROM current_marks WHERE (uniform_id, crop_id, mark) = (${uniformId}, ${cropId}, ${mark}))`;
    return sql<Marking[]>`SELECT id AS crop_id FROM crops WHERE id = ${cropId}`;
  });
}

/** Nothing if the crop has no mark. */
export function clearMark(database: Database, uniformId: string, cropId: string) {
  return changeMarks(
    database,
    uniformId,
    (sql) => sql<Marking[]>`
      DELETE FROM marks WHERE (uniform_id, crop_id) = (${uniformId}, ${cropId}) RETURNING crop_id`,
  );
}

/** Takes back the last mark given. Nothing if there is none. */
export function undoMark(database: Database, uniformId: string) {
  return changeMarks(
    database,
    uniformId,
    (sql) => sql<Marking[]>`
      DELETE FROM marks
      WHERE number = (SELECT max(number) FROM marks WHERE uniform_id = ${uniformId})
      RETURNING crop_id`,
  );
}
