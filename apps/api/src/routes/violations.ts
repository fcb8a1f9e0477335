import {
  type Database,
  eraseViolation,
  evidenceOf,
  findViolation,
  listViolations,
  pinViolation,
} from '@banksman/db';
import { instantOf, violationSchema } from '@banksman/domain';
import type { Archive } from '@banksman/evidence';
import { z } from 'zod';
import { type App, idParameter, pageSchema, pagingQuery } from '../app.ts';
import { found } from '../errors.ts';
import { asDownload, sendJpeg, sendVideo } from '../files.ts';
import { fixedSpan, untilQuery } from '../playback.ts';
import type { Player } from '../player.ts';

const filterQuery = violationSchema
  .pick({ cameraId: true, kind: true })
  .extend({ ongoing: z.stringbool(), pinned: z.stringbool() })
  .partial();

export function violationRoutes(app: App, sql: Database, archive: Archive, player: Player): void {
  const response = { 200: violationSchema };
  const violationAt = async (id: string) => found(await findViolation(sql, id), 'violation');
  const evidenceAt = async (id: string) => found(await evidenceOf(sql, id), 'violation');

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
    { schema: { summary: 'Get a violation', params: idParameter, response } },
    ({ params }) => violationAt(params.id),
  );

  app.patch(
    '/api/v1/violations/:id',
    {
      config: { access: 'operator' },
      schema: {
        summary: 'Pin a violation, so that it and its evidence stay, or unpin it',
        params: idParameter,
        body: z.strictObject({ pinned: z.boolean() }),
        response,
      },
    },
    ({ params: { id }, body }) => pinViolation(sql, id, body.pinned).then(() => violationAt(id)),
  );

  app.delete(
    '/api/v1/violations/:id',
    { schema: { summary: 'Erase a violation and its evidence', params: idParameter } },
    async ({ params }, reply) => {
      found(await eraseViolation(sql, params.id), 'violation');
      return reply.code(204).send();
    },
  );

  app.get(
    '/api/v1/violations/:id/snapshot',
    {
      schema: {
        summary: "A violation's clearest frame, as a JPEG to look at",
        params: idParameter,
      },
    },
    async ({ params }, reply) =>
      sendJpeg(reply, found(await archive.snapshot(await evidenceAt(params.id)), 'snapshot')),
  );

  app.get(
    '/api/v1/violations/:id/snapshot/export',
    {
      schema: {
        summary: 'The same as a file to hand on, with faces blurred',
        params: idParameter,
      },
    },
    async ({ params }, reply) => {
      const evidence = await evidenceAt(params.id);
      const jpeg = found(await archive.snapshot(evidence, true), 'snapshot');
      return sendJpeg(asDownload(reply, `${instantOf(evidence.snapshotAt)}.jpg`), jpeg);
    },
  );

  app.get(
    '/api/v1/violations/:id/clip',
    {
      schema: {
        summary: "A violation's clip, as an H.264 MP4 to play",
        params: idParameter,
        querystring: untilQuery,
      },
    },
    async ({ params, query }, reply) => {
      const evidence = await evidenceAt(params.id);
      const clipSpan = evidence.clipSpan && fixedSpan(evidence.clipSpan, query.until, reply);
      if (clipSpan === undefined) {
        return reply;
      }
      const showing = found(await archive.clip({ ...evidence, clipSpan }), 'clip');
      return sendVideo(
        reply,
        await player.fileOf(evidence.blurredClip ?? evidence.cameraId, showing),
      );
    },
  );
}
