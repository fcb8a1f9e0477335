import { type Span, secondsOf, UserError } from '@banksman/domain';
import fastify from 'fastify';
import {
  serializerCompiler,
  validatorCompiler,
  type ZodTypeProvider,
} from 'fastify-type-provider-zod';
import { z } from 'zod';

const MAX_BODY_BYTES = 64 * 1024;
const MAX_PAGE_ITEMS = 1000;
/** A video of gigabytes takes long to arrive over a site's Wi-Fi. */
const UPLOAD_SECONDS = 2 * 3600;

/** Fastify, with zod for its schemas. */
export function createApp() {
  return fastify({
    bodyLimit: MAX_BODY_BYTES,
    forceCloseConnections: true,
    requestTimeout: UPLOAD_SECONDS * 1000,
  })
    .setValidatorCompiler(validatorCompiler)
    .setSerializerCompiler(serializerCompiler)
    .withTypeProvider<ZodTypeProvider>();
}
export type App = ReturnType<typeof createApp>;

export const idParameter = z.object({ id: z.uuid() });

export const pagingQuery = z.object({
  limit: z.coerce.number().int().min(1).max(MAX_PAGE_ITEMS).default(100),
  cursor: z.string().max(200).optional().describe('The nextCursor of the page before'),
});

export const instantField = z.iso.datetime({
  offset: true,
  error: 'give a time such as 2027-01-31T22:00:00Z',
});
export const spanFields = z.object({ from: instantField, to: instantField });

export function spanOf({ from, to }: z.infer<typeof spanFields>, maxSeconds: number): Span {
  const span = { from: secondsOf(from), to: secondsOf(to) };
  if (span.to <= span.from || span.to - span.from > maxSeconds) {
    throw new UserError(`The end must be after the start, by at most ${maxSeconds / 60} minutes.`);
  }
  return span;
}

export function itemsSchema<Item extends z.ZodType>(item: Item) {
  return z.object({ items: z.array(item) });
}

export function pageSchema<Item extends z.ZodType>(item: Item) {
  return itemsSchema(item).extend({ nextCursor: z.string().nullable() });
}
