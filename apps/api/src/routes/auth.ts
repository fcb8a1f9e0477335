import {
  closeSession,
  createFirstAdmin,
  type Database,
  findUser,
  openSession,
  SESSION_DAYS,
  type User,
} from '@banksman/db';
import { callerSchema, loginSchema, setupSchema } from '@banksman/domain';
import type { FastifyReply } from 'fastify';
import { SESSION_COOKIE, sessionOf } from '../access.ts';
import type { App } from '../app.ts';
import { HttpError } from '../errors.ts';
import { checkPassword, hashPassword } from '../passwords.ts';

const SIGNING_IN = { access: 'anyone', rateLimit: { max: 10, timeWindow: '1 minute' } } as const;

export function authRoutes(app: App, sql: Database): void {
  const response = { 200: callerSchema };

  async function signIn(reply: FastifyReply, user: User) {
    reply.setCookie(SESSION_COOKIE, await openSession(sql, user.id), {
      path: '/',
      httpOnly: true,
      sameSite: 'strict',
      secure: 'auto',
      maxAge: SESSION_DAYS * 86_400,
    });
    return { name: user.name, role: user.role };
  }

  app.post(
    '/api/v1/auth/setup',
    {
      config: SIGNING_IN,
      schema: { summary: 'Create the first admin', security: [], body: setupSchema, response },
    },
    async ({ body }, reply) => {
      const user = await createFirstAdmin(
        sql,
        body.token,
        body.name,
        await hashPassword(body.password),
      );
      if (!user) {
        throw new HttpError(
          403,
          'This link is used up. Sign in, or open the link that Banksman printed last.',
        );
      }
      return signIn(reply, user);
    },
  );

  app.post(
    '/api/v1/auth/login',
    {
      config: SIGNING_IN,
      schema: { summary: 'Sign in', security: [], body: loginSchema, response },
    },
    async ({ body }, reply) => {
      const user = await findUser(sql, body.name);
      if (!(await checkPassword(body.password, user?.passwordHash)) || !user) {
        throw new HttpError(401, 'The name or password is wrong.');
      }
      return signIn(reply, user);
    },
  );

  app.post(
    '/api/v1/auth/logout',
    { config: { access: 'any caller' }, schema: { summary: 'Sign out' } },
    async ({ headers }, reply) => {
      await closeSession(sql, sessionOf(headers) ?? '');
      return reply.clearCookie(SESSION_COOKIE).code(204).send();
    },
  );

  app.get(
    '/api/v1/auth/me',
    { schema: { summary: 'Who is calling', response } },
    async ({ caller }) => caller,
  );
}
