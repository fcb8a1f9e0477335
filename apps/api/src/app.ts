import fastify from 'fastify';
import {
  serializerCompiler,
  validatorCompiler,
  type ZodTypeProvider,
} from 'fastify-type-provider-zod';
import { z } from 'zod';

const MAX_BODY_BYTES = 64 * 1024;
const MAX_PAGE_ITEMS = 1000;

/** Fastify, with zod for its schemas. */
export function createApp() {
  return fastify({ bodyLimit: MAX_BODY_BYTES, forceCloseConnections: true, requestTimeout: 30_000 })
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

export function pageSchema<Item extends z.ZodType>(item: Item) {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}
