import type { Span } from '@banksman/domain';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';

/** The recording on disk is this far behind the camera. */
const UNWRITTEN_SECONDS = 1.5;

export const untilQuery = z.object({
  until: z.coerce
    .number()
    .optional()
    .describe('Set by the redirect of a video that is still growing'),
});

/**
 * A browser fetches a video in parts, which must all be of one file. A span that is still being
 * recorded is therefore redirected to one with a fixed end, and nothing is returned.
 */
export function fixedSpan(
  span: Span,
  until: number | undefined,
  reply: FastifyReply,
): Span | undefined {
  const recorded = Date.now() / 1000 - UNWRITTEN_SECONDS;
  if (until === undefined && span.to > recorded) {
    const { url } = reply.request;
    reply.redirect(`${url}${url.includes('?') ? '&' : '?'}until=${recorded.toFixed(3)}`, 307);
    return undefined;
  }
  return { from: span.from, to: Math.min(span.to, until ?? span.to) };
}
