import { type Database, findViolation, listViolations, snapshotOf } from '@banksman/db';
import { violationSchema } from '@banksman/domain';
import { z } from 'zod';
import { type App, idParameter, pageSchema, pagingQuery } from '../app.ts';
import { found } from '../errors.ts';

const filterQuery = violationSchema
  .pick({ cameraId: true, kind: true })
  .extend({ ongoing: z.stringbool() })
  .partial();

export function violationRoutes(app: App, sql: Database, media: string): void {
  app.get(
    '/api/v1/violations',
    {
      schema: {
        summary: 'List violations, newest first',
        querystring: pagingQuery.extend(filterQuery.shape),
        response: { 200: pageSchema(violationSchema) },
      },
    },
    ({ query }) => listViolations(sql, query),
  );

  app.get(
    '/api/v1/violations/:id',
    {
      schema: {
        summary: 'Get a violation',
        params: idParameter,
        response: { 200: violationSchema },
      },
    },
    async ({ params }) => found(await findViolation(sql, params.id), 'violation'),
  );

  app.get(
    '/api/v1/violations/:id/snapshot',
    { schema: { summary: "A violation's snapshot, as a JPEG", params: idParameter } },
    async ({ params }, reply) => {
      const path = found(await snapshotOf(sql, params.id), 'snapshot');
      return reply
        .header('cache-control', 'private, no-cache')
        .sendFile(path, media, { cacheControl: false });
    },
  );
}
