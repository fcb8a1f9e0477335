import {
  addCamera,
  type Database,
  findCamera,
  listCameras,
  removeCamera,
  setZones,
} from '@banksman/db';
import { cameraSchema, newCameraSchema, zonesSchema } from '@banksman/domain';
import type { SecretBox } from '@banksman/service';
import { z } from 'zod';
import { type App, idParameter, pageSchema, pagingQuery } from '../app.ts';
import { found } from '../errors.ts';

export function cameraRoutes(app: App, sql: Database, secrets: SecretBox): void {
  app.post(
    '/api/v1/cameras',
    {
      schema: {
        summary: 'Register a camera, whether or not it answers yet',
        body: newCameraSchema,
        response: { 201: cameraSchema },
      },
    },
    async ({ body }, reply) => {
      const id = await addCamera(sql, secrets, body);
      return reply.code(201).send(found(await findCamera(sql, id), 'camera'));
    },
  );

  app.get(
    '/api/v1/cameras',
    {
      schema: {
        summary: 'List cameras, oldest first',
        querystring: pagingQuery,
        response: { 200: pageSchema(cameraSchema) },
      },
    },
    ({ query }) => listCameras(sql, query),
  );

  app.get(
    '/api/v1/cameras/:id',
    { schema: { summary: 'Get a camera', params: idParameter, response: { 200: cameraSchema } } },
    async ({ params }) => found(await findCamera(sql, params.id), 'camera'),
  );

  app.put(
    '/api/v1/cameras/:id/zones',
    {
      schema: {
        summary: "Replace a camera's zones and their rules, with effect at once",
        params: idParameter,
        body: z.strictObject({ zones: zonesSchema }),
        response: { 200: cameraSchema },
      },
    },
    async ({ params, body }) => {
      found(await setZones(sql, params.id, body.zones), 'camera');
      return found(await findCamera(sql, params.id), 'camera');
    },
  );

  app.delete(
    '/api/v1/cameras/:id',
    { schema: { summary: 'Remove a camera and keep its history', params: idParameter } },
    async ({ params }, reply) => {
      found(await removeCamera(sql, params.id), 'camera');
      return reply.code(204).send();
    },
  );
}
