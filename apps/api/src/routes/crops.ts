import { type Database, findCrop } from '@banksman/db';
import { MAX_UPLOAD_MEGABYTES, UserError } from '@banksman/domain';
import { z } from 'zod';
import { type App, idParameter } from '../app.ts';
import { found } from '../errors.ts';
import type { Teacher } from '../teacher.ts';

/** It replaces the body parsers, so it needs a scope of its own. */
export function cropRoutes(app: App, sql: Database, teacher: Teacher): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_, bytes, done) => done(null, bytes));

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
    async ({ body }, reply) => {
      if (!Buffer.isBuffer(body) || body.length === 0) {
        throw new UserError("The file is empty. Send a photo's bytes as the body.");
      }
      return reply.code(201).send({ added: await teacher.addPhoto(body) });
    },
  );

  app.get(
    '/api/v1/crops/:id/picture',
    { schema: { summary: "A crop's JPEG, with heads blanked out", params: idParameter } },
    async ({ params }, reply) => {
      const { jpeg } = found(await findCrop(sql, params.id), 'crop');
      return reply.type('image/jpeg').header('cache-control', 'private, no-cache').send(jpeg);
    },
  );
}
