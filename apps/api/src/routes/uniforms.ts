import {
  addUniform,
  clearMark,
  type Database,
  findUniform,
  listUniforms,
  type Marking,
  removeUniform,
  setMark,
  undoMark,
} from '@banksman/db';
import {
  CROP_VIEWS,
  MARKS,
  markedSchema,
  newUniformSchema,
  offeredCropSchema,
  uniformSchema,
} from '@banksman/domain';
import { z } from 'zod';
import { type App, idParameter, itemsSchema } from '../app.ts';
import { found } from '../errors.ts';
import type { Teacher } from '../teacher.ts';

const config = { access: 'operator' } as const;
const markParameters = idParameter.extend({ cropId: z.uuid() });
const response = { 200: markedSchema };

export function uniformRoutes(app: App, sql: Database, teacher: Teacher): void {
  const uniformAt = async (id: string) => found(await findUniform(sql, id), 'uniform');

  async function marked(id: string, what: string, change: () => Promise<Marking | undefined>) {
    const marking = await teacher.learnAfter(() => uniformAt(id).then(change));
    return { ...found(marking, what), uniform: await uniformAt(id) };
  }

  app.get(
    '/api/v1/uniforms',
    {
      schema: {
        summary: 'List uniforms, oldest first',
        response: { 200: itemsSchema(uniformSchema) },
      },
    },
    async () => ({ items: await listUniforms(sql) }),
  );

  app.post(
    '/api/v1/uniforms',
    {
      config,
      schema: {
        summary: 'Start teaching a uniform',
        body: newUniformSchema,
        response: { 201: uniformSchema },
      },
    },
    async ({ body }, reply) =>
      reply.code(201).send(await uniformAt(await addUniform(sql, body.name))),
  );

  app.delete(
    '/api/v1/uniforms/:id',
    { config, schema: { summary: 'Forget a uniform that no rule names', params: idParameter } },
    async ({ params }, reply) => {
      found(await removeUniform(sql, params.id), 'uniform');
      return reply.code(204).send();
    },
  );

  app.get(
    '/api/v1/uniforms/:id/crops',
    {
      schema: {
        summary: 'Crops to mark, the newest or the least sure first, or those that are marked',
        params: idParameter,
        querystring: z.object({ view: z.enum(CROP_VIEWS).default('recent') }),
        response: { 200: itemsSchema(offeredCropSchema) },
      },
    },
    async ({ params, query }) => ({
      items: await teacher.offer(await uniformAt(params.id), query.view),
    }),
  );

  app.put(
    '/api/v1/uniforms/:id/marks/:cropId',
    {
      config,
      schema: {
        summary: 'Mark a crop, and learn from it',
        params: markParameters,
        body: z.object({ mark: z.enum(MARKS) }),
        response,
      },
    },
    ({ params: { id, cropId }, body }) =>
      marked(id, 'crop', () => setMark(sql, id, cropId, body.mark)),
  );

  app.delete(
    '/api/v1/uniforms/:id/marks/:cropId',
    { config, schema: { summary: "Clear a crop's mark", params: markParameters, response } },
    ({ params: { id, cropId } }) => marked(id, 'mark', () => clearMark(sql, id, cropId)),
  );

  app.post(
    '/api/v1/uniforms/:id/undo',
    { config, schema: { summary: 'Take back the last mark', params: idParameter, response } },
    ({ params: { id } }) => marked(id, 'mark', () => undoMark(sql, id)),
  );
}
