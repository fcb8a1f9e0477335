import { type Database, findCrop } from '@banksman/db';
import { MAX_UPLOAD_MEGABYTES } from '@banksman/domain';
import { z } from 'zod';
import { type App, idParameter } from '../app.ts';
import { found } from '../errors.ts';
import { bytesOf, sendJpeg, takeBytes } from '../files.ts';
import type { Teacher } from '../teacher.ts';

export function cropRoutes(app: App, sql: Database, teacher: Teacher): void {
  takeBytes(app);

  app.post(
    '/api/v1/crops',
    {
      config: { access: 'operator' },
      bodyLimit: MAX_UPLOAD_MEGABYTES * 1e6,
      schema: {
        summary: 'Add the people of a photo, sent as the body, to the crops that can be marked',
        response: { 201: z.object({ added: z.int() }) },
      },
    },
    async ({ body }, reply) =>
      reply.code(201).send({ added: await teacher.addPhoto(bytesOf(body)) }),
  );

  app.get(
    '/api/v1/crops/:id/picture',
    { schema: { summary: "A crop's JPEG, with heads blanked out", params: idParameter } },
    async ({ params }, reply) => {
      const { jpeg } = found(await findCrop(sql, params.id), 'crop');
      return sendJpeg(reply, jpeg);
    },
  );
}
