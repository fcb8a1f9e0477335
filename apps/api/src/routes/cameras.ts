import { discoverCameras, type Register } from '@banksman/cameras';
import { type Database, findCamera, listCameras, listFaults, setZones } from '@banksman/db';
import {
  cameraChangeSchema,
  cameraSchema,
  discoveredSchema,
  faultSchema,
  newCameraSchema,
  sourceSchema,
  trialSchema,
  zonesSchema,
} from '@banksman/domain';
import { z } from 'zod';
import { type App, idParameter, itemsSchema, pageSchema, pagingQuery } from '../app.ts';
import { found } from '../errors.ts';

/** Holds the most zones and corners that a camera can have. */
const MAX_ZONES_BYTES = 2 * 1024 ** 2;
/** Each of these starts a program or sends to the whole network. */
const REACHING_OUT = { rateLimit: { max: 120, timeWindow: '1 minute' } };

export function cameraRoutes(app: App, sql: Database, register: Register, discovery: string): void {
  const response = { 200: cameraSchema };

  app.post(
    '/api/v1/cameras',
    {
      schema: {
        summary: 'Register a camera, whether or not it answers yet',
        body: newCameraSchema,
        response: { 201: cameraSchema },
      },
    },
    async ({ body }, reply) => reply.code(201).send(found(await register.add(body), 'camera')),
  );

  app.post(
    '/api/v1/cameras/test',
    {
      config: REACHING_OUT,
      schema: {
        summary: "Try a camera's streams without saving anything",
        body: sourceSchema.extend({
          cameraId: z
            .uuid()
            .optional()
            .describe('The camera whose stored details fill in the rest'),
        }),
        response: { 200: itemsSchema(trialSchema) },
      },
    },
    async ({ body: { cameraId, ...source } }) => ({ items: await register.test(source, cameraId) }),
  );

  app.post(
    '/api/v1/cameras/discover',
    {
      config: REACHING_OUT,
      schema: {
        summary: "Look for ONVIF cameras on this computer's own networks",
        response: { 200: itemsSchema(discoveredSchema) },
      },
    },
    async () => ({ items: await discoverCameras(sql, discovery) }),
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
    { schema: { summary: 'Get a camera', params: idParameter, response } },
    async ({ params }) => found(await findCamera(sql, params.id), 'camera'),
  );

  app.patch(
    '/api/v1/cameras/:id',
    {
      schema: {
        summary: 'Change, pause or resume a camera, with effect at once',
        params: idParameter,
        body: cameraChangeSchema,
        response,
      },
    },
    async ({ params, body }) => found(await register.change(params.id, body), 'camera'),
  );

  app.put(
    '/api/v1/cameras/:id/zones',
    {
      bodyLimit: MAX_ZONES_BYTES,
      schema: {
        summary: "Replace a camera's zones and their rules, and accept its present view",
        params: idParameter,
        body: z.strictObject({ zones: zonesSchema }),
        response,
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
      found(await register.remove(params.id), 'camera');
      return reply.code(204).send();
    },
  );

  app.get(
    '/api/v1/faults',
    {
      schema: {
        summary: 'List the times that cameras were offline, not seeing or moved, newest first',
        querystring: pagingQuery.extend({
          cameraId: z.uuid().optional(),
          ongoing: z.stringbool().optional(),
        }),
        response: { 200: pageSchema(faultSchema) },
      },
    },
    ({ query }) => listFaults(sql, query),
  );
}
