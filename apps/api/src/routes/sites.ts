import {
  addSite,
  changeSite,
  type Database,
  listSites,
  removeSite,
  retentionOf,
  setRetention,
} from '@banksman/db';
import { newSiteSchema, retentionSchema, siteChangeSchema, siteSchema } from '@banksman/domain';
import { type App, idParameter, itemsSchema } from '../app.ts';
import { found } from '../errors.ts';

export function siteRoutes(app: App, sql: Database): void {
  app.get(
    '/api/v1/sites',
    { schema: { summary: 'List sites, oldest first', response: { 200: itemsSchema(siteSchema) } } },
    async () => ({ items: await listSites(sql) }),
  );

  app.post(
    '/api/v1/sites',
    { schema: { summary: 'Add a site', body: newSiteSchema, response: { 201: siteSchema } } },
    async ({ body }, reply) => reply.code(201).send(await addSite(sql, body)),
  );

  app.patch(
    '/api/v1/sites/:id',
    {
      schema: {
        summary: 'Change a site, with effect at once',
        params: idParameter,
        body: siteChangeSchema,
        response: { 200: siteSchema },
      },
    },
    async ({ params, body }) => found(await changeSite(sql, params.id, body), 'site'),
  );

  app.delete(
    '/api/v1/sites/:id',
    { schema: { summary: 'Remove a site that has no cameras', params: idParameter } },
    async ({ params }, reply) => {
      found(await removeSite(sql, params.id), 'site');
      return reply.code(204).send();
    },
  );

  const response = { 200: retentionSchema };

  app.get('/api/v1/retention', { schema: { summary: 'How long things are kept', response } }, () =>
    retentionOf(sql),
  );

  app.put(
    '/api/v1/retention',
    { schema: { summary: 'Set how long things are kept', body: retentionSchema, response } },
    ({ body }) => setRetention(sql, body).then(() => body),
  );
}
