import type { IncomingHttpHeaders } from 'node:http';
import { type Database, findCaller } from '@banksman/db';
import type { Caller } from '@banksman/domain';
import { fastifyCookie } from '@fastify/cookie';
import type { FastifyRequest } from 'fastify';
import { HttpError } from './errors.ts';

declare module 'fastify' {
  interface FastifyRequest {
    caller: Caller;
  }
  interface FastifyContextConfig {
    /** Who may call the route, if not the default: any caller may read, and only admins write. */
    access?: 'anyone' | 'any caller' | 'operator';
  }
}

export const SESSION_COOKIE = 'banksman_session';

/** SameSite cookies are still sent from another port of the same host, so the origin is checked. */
function isFromOwnPage(headers: IncomingHttpHeaders): boolean {
  const site = headers['sec-fetch-site'];
  if (site) {
    return site === 'same-origin' || site === 'none';
  }
  return !headers.origin || URL.parse(headers.origin)?.host === headers.host;
}

export function sessionOf(headers: IncomingHttpHeaders): string | undefined {
  return isFromOwnPage(headers)
    ? fastifyCookie.parse(headers.cookie ?? '')[SESSION_COOKIE]
    : undefined;
}

/** The API token or session that a request bears. */
export function tokenOf(headers: IncomingHttpHeaders): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? sessionOf(headers);
}

export async function identify(sql: Database, token: string | undefined): Promise<Caller> {
  const caller = token ? await findCaller(sql, token) : undefined;
  if (!caller) {
    throw new HttpError(401, 'Sign in, or send a token from `banksman token create`.');
  }
  return caller;
}

export function guard(sql: Database) {
  return async (request: FastifyRequest): Promise<void> => {
    const { access } = request.routeOptions.config;
    if (access === 'anyone') {
      return;
    }
    request.caller = await identify(sql, tokenOf(request.headers));
    const reads = request.method === 'GET' || request.method === 'HEAD';
    if (!reads && !access && request.caller.role !== 'admin') {
      throw new HttpError(403, 'Only an admin can change this.');
    }
    if (access === 'operator' && request.caller.role === 'viewer') {
      throw new HttpError(403, 'Only an operator or an admin can change this.');
    }
  };
}
