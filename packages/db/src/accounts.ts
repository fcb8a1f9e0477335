import { createHash, randomBytes } from 'node:crypto';
import type { Caller, Role } from '@banksman/domain';
import type { Database } from './connection.ts';

export const SESSION_DAYS = 30;

export interface User extends Caller {
  id: string;
  passwordHash: string;
}

function newToken(): string {
  return randomBytes(32).toString('base64url');
}

/** Tokens are long and random, so a fast hash keeps a stolen table useless. */
function hashOf(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}

/** A token that creates the first admin, in place of any earlier one. Nothing if there is a user. */
export async function issueSetupToken(sql: Database): Promise<string | undefined> {
  const token = newToken();
  const { count } = await sql`
    UPDATE installation SET setup_hash = ${hashOf(token)} WHERE NOT EXISTS (SELECT FROM users)`;
  return count > 0 ? token : undefined;
}

/** Spends the setup token. Nothing if it is not the current one. */
export async function createFirstAdmin(
  sql: Database,
  token: string,
  name: string,
  passwordHash: string,
): Promise<User | undefined> {
  const [user] = await sql<User[]>`
    WITH spent AS (
      UPDATE installation SET setup_hash = NULL WHERE setup_hash = ${hashOf(token)} RETURNING id
    )
    INSERT INTO users (name, role, password_hash) SELECT ${name}, 'admin', ${passwordHash} FROM spent
    RETURNING id, name, role, password_hash`;
  return user;
}

export async function findUser(sql: Database, name: string): Promise<User | undefined> {
  const [user] = await sql<User[]>`
    SELECT id, name, role, password_hash FROM users WHERE lower(name) = lower(${name})`;
  return user;
}

export async function openSession(sql: Database, userId: string): Promise<string> {
  const token = newToken();
  await sql`DELETE FROM sessions WHERE expires_at < now()`;
  await sql`
    INSERT INTO sessions
    VALUES (${hashOf(token)}, ${userId}, now() + make_interval(days => ${SESSION_DAYS}))`;
  return token;
}

export async function closeSession(sql: Database, token: string): Promise<void> {
  await sql`DELETE FROM sessions WHERE hash = ${hashOf(token)}`;
}

export async function createApiToken(sql: Database, name: string, role: Role): Promise<string> {
  const token = `bk_${newToken()}`;
  await sql`INSERT INTO api_tokens (hash, name, role) VALUES (${hashOf(token)}, ${name}, ${role})`;
  return token;
}

/** Whoever holds this session or API token. */
export async function findCaller(sql: Database, token: string): Promise<Caller | undefined> {
  const hash = hashOf(token);
  const [caller] = await sql<Caller[]>`
    SELECT name, role FROM api_tokens WHERE hash = ${hash}
    UNION ALL
    SELECT name, role FROM sessions JOIN users ON users.id = user_id
    WHERE hash = ${hash} AND expires_at > now()`;
  return caller;
}
