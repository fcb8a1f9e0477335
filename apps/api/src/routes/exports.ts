import { join } from 'node:path';
import {
  addTask,
  type Database,
  evidenceOf,
  findTask,
  listTasks,
  removeTask,
  type Task,
} from '@banksman/db';
import {
  clipSpan,
  type Export,
  exportSchema,
  FACES,
  instantOf,
  MAX_EXPORT_SECONDS,
  UserError,
} from '@banksman/domain';
import type { Archive } from '@banksman/evidence';
import { z } from 'zod';
import { type App, idParameter, itemsSchema, spanFields, spanOf } from '../app.ts';
import { found, HttpError } from '../errors.ts';
import { asDownload, sendVideo } from '../files.ts';

const config = { access: 'operator' } as const;

const requestSchema = z
  .strictObject({ violationId: z.uuid(), cameraId: z.uuid(), ...spanFields.shape })
  .partial()
  .extend({
    faces: z.enum(FACES).default('blurred').describe('Only an admin can have them shown'),
  });

function toExport({ request, createdAt, cameraId, cameraName, ...task }: Task<'export'>): Export {
  return {
    ...task,
    cameraId: cameraId ?? '',
    cameraName: cameraName ?? '',
    from: instantOf(request.from),
    to: instantOf(request.to),
    faces: request.faces,
    createdAt: createdAt.toISOString(),
    fileUrl: task.state === 'done' ? `/api/v1/exports/${task.id}/file` : null,
  };
}

export function exportRoutes(app: App, sql: Database, archive: Archive, media: string): void {
  const exportAt = async (id: string) => found(await findTask(sql, 'export', id), 'export');

  async function subjectOf({ violationId, cameraId, from, to }: z.infer<typeof requestSchema>) {
    if (violationId && !cameraId) {
      const evidence = found(await evidenceOf(sql, violationId), 'violation');
      const { footage } = found(await archive.clip(evidence), 'clip');
      const span = evidence.blurredClip
        ? clipSpan(evidence.seen.from, evidence.seen.to)
        : footage.span;
      return { cameraId: evidence.cameraId, span };
    }
    if (violationId || !cameraId || !from || !to) {
      throw new UserError('Give either violationId, or cameraId with from and to.');
    }
    const showing = await archive.recording(cameraId, spanOf({ from, to }, MAX_EXPORT_SECONDS));
    if (!showing) {
      throw new UserError('Nothing of that time is recorded.');
    }
    return { cameraId, span: showing.footage.span };
  }

  app.post(
    '/api/v1/exports',
    {
      config,
      schema: {
        summary: "Start to export a violation's clip, or a range of a camera's recording",
        body: requestSchema,
        response: { 202: exportSchema },
      },
    },
    async ({ body, caller }, reply) => {
      const { faces, violationId } = body;
      const { cameraId, span } = await subjectOf(body);
      if (faces === 'shown' && caller.role !== 'admin') {
        throw new HttpError(403, 'Only an admin can export with faces shown.');
      }
      if (faces === 'shown' && (await archive.treatment(cameraId, span, false)).findFaces) {
        throw new UserError("This camera's site has all its evidence blurred.");
      }
      const { id } = await addTask(sql, 'export', { ...span, faces }, { cameraId, violationId });
      return reply.code(202).send(toExport(await exportAt(id)));
    },
  );

  app.get(
    '/api/v1/exports',
    {
      schema: {
        summary: 'List exports, newest first',
        response: { 200: itemsSchema(exportSchema) },
      },
    },
    async () => ({ items: (await listTasks(sql, 'export')).map(toExport) }),
  );

  app.get(
    '/api/v1/exports/:id',
    { schema: { summary: 'Get an export', params: idParameter, response: { 200: exportSchema } } },
    async ({ params }) => toExport(await exportAt(params.id)),
  );

  app.get(
    '/api/v1/exports/:id/file',
    { schema: { summary: "An export's MP4", params: idParameter } },
    async ({ params }, reply) => {
      const { state, path, cameraName, request } = await exportAt(params.id);
      found(state === 'done', 'file');
      const name = `${cameraName} ${instantOf(request.from).replace(/\.\d+/, '')}.mp4`;
      return sendVideo(asDownload(reply, name), join(media, path));
    },
  );

  app.delete(
    '/api/v1/exports/:id',
    { config, schema: { summary: 'Cancel or delete an export', params: idParameter } },
    async ({ params }, reply) => {
      found(await removeTask(sql, 'export', params.id), 'export');
      return reply.code(204).send();
    },
  );
}
