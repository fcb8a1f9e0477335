import {
  type Lesson,
  type Lessons,
  MAX_UNIFORMS,
  type Uniform,
  UserError,
  uniformsNamedIn,
  type Zone,
} from '@banksman/domain';
import { announce } from './changes.ts';
import type { Database, Transaction } from './connection.ts';

function selectUniforms(sql: Database) {
  return sql`
    SELECT id, name, lesson IS NOT NULL AS ready, accuracy, (
      SELECT json_build_object(
        'ours', count(*) FILTER (WHERE mark = 'ours'),
        'not_ours', count(*) FILTER (WHERE mark = 'not_ours'),
        'worn_wrongly', count(*) FILTER (WHERE mark = 'worn_wrongly'))
      FROM current_marks WHERE uniform_id = uniforms.id
    ) AS marked
    FROM uniforms`;
}

/** Oldest first. */
export async function listUniforms(sql: Database): Promise<Uniform[]> {
  return sql<Uniform[]>`${selectUniforms(sql)} ORDER BY created_at`;
}

export async function findUniform(sql: Database, id: string): Promise<Uniform | undefined> {
  const [row] = await sql<Uniform[]>`${selectUniforms(sql)} WHERE id = ${id}`;
  return row;
}

/** Returns its id. */
export async function addUniform(sql: Database, name: string): Promise<string> {
  if ((await listUniforms(sql)).length >= MAX_UNIFORMS) {
    throw new UserError(`A site can have ${MAX_UNIFORMS} uniforms. Remove one first.`);
  }
  const [row] = await sql<{ id: string }[]>`
    INSERT INTO uniforms (name) VALUES (${name}) ON CONFLICT DO NOTHING RETURNING id`;
  if (!row) {
    throw new UserError(`name: there is already a uniform named ${name}`);
  }
  return row.id;
}

/** Forgets a uniform and its marks, unless a camera's rules name it. False if there is none. */
export function removeUniform(database: Database, id: string): Promise<boolean> {
  return database.begin(async (sql) => {
    const [gone] = await sql`DELETE FROM uniforms WHERE id = ${id} RETURNING name`;
    const cameras = await sql<{ name: string; zones: Zone[] }[]>`
      SELECT name, zones FROM cameras WHERE removed_at IS NULL`;
    const users = cameras.filter(({ zones }) => uniformsNamedIn(zones).includes(gone?.name));
    if (users.length > 0) {
      const names = users.map(({ name }) => name).join(', ');
      throw new UserError(`${gone?.name} is in the rules of ${names}. Take it out of them first.`);
    }
    return gone !== undefined;
  });
}

/** A uniform that is not ready has none. */
export async function lessonsNamed(sql: Database | Transaction, names: string[]): Promise<Lessons> {
  const rows = await sql<{ name: string; lesson: Lesson }[]>`
    SELECT name, lesson FROM uniforms
    WHERE lesson IS NOT NULL AND name = ANY(${names}::text[]) FOR KEY SHARE`;
  return new Map(rows.map(({ name, lesson }) => [name, lesson]));
}

/** The lessons of the uniforms that some zones name. Each must be ready. */
export async function lessonsFor(sql: Database | Transaction, zones: Zone[]): Promise<Lessons> {
  const named = uniformsNamedIn(zones);
  const lessons = await lessonsNamed(sql, named);
  const untaught = named.find((name) => !lessons.has(name));
  if (untaught !== undefined) {
    const ready = await sql`SELECT name FROM uniforms WHERE lesson IS NOT NULL`;
    const taught = ready.map(({ name }) => name).join(', ') || 'none yet';
    throw new UserError(
      `No uniform named ${untaught} has been taught. Those that have: ${taught}.`,
    );
  }
  return lessons;
}

/** The ids of the uniforms that are yet to be learnt, as they are now marked, with this model. */
export async function uniformsToLearn(sql: Database, embedder: string): Promise<string[]> {
  const rows = await sql`SELECT id FROM uniforms WHERE embedder IS DISTINCT FROM ${embedder}`;
  return rows.map(({ id }) => id);
}

export interface Learnt {
  embedder: string;
  lesson: Lesson | null;
  accuracy: number | null;
}

export async function setLesson(sql: Database, id: string, { embedder, lesson, accuracy }: Learnt) {
  await sql`
    UPDATE uniforms
    SET embedder = ${embedder}, lesson = ${lesson && sql.json({ ...lesson })}, accuracy = ${accuracy}
    WHERE id = ${id}`;
  await announce(sql, 'watching', id);
}
