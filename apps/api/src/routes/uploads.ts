import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import {
  addTask,
  type Database,
  findCamera,
  findTask,
  listSites,
  listTasks,
  queueTask,
  removeTask,
  retentionOf,
  type Task,
} from '@banksman/db';
import {
  clipSpan,
  MAX_SEARCH_SIDE,
  MAX_VIDEO_GIGABYTES,
  masksOf,
  secondsOf,
  type Upload,
  uploadSchema,
  zonesInForce,
} from '@banksman/domain';
import { type Archive, fileFootage, freeBytes, placeFor, renderPicture } from '@banksman/evidence';
import { openVideo } from '@banksman/video';
import { z } from 'zod';
import { type App, idParameter, instantField, itemsSchema } from '../app.ts';
import { found, HttpError } from '../errors.ts';
import { sendJpeg, sendVideo } from '../files.ts';
import type { Player } from '../player.ts';

const config = { access: 'operator' } as const;
const findingParameters = idParameter.extend({ index: z.coerce.number().int().min(0) });

const uploadQuery = z.strictObject({
  name: z
    .string()
    .regex(/^\P{Cc}*$/u)
    .min(1)
    .max(255)
    .default('Video'),
  cameraId: z
    .uuid()
    .optional()
    .describe('Whose zones and masks to use. By default, helmet and vest.'),
  startedAt: instantField
    .optional()
    .describe("When it was filmed. Without it, rules' schedules are ignored."),
});

function toUpload({ request, result, createdAt, ...task }: Task<'upload'>): Upload {
  const violations = (result?.findings ?? []).map((finding, index) => {
    const url = `/api/v1/uploads/${task.id}/violations/${index}`;
    return { ...finding, snapshotUrl: `${url}/snapshot`, clipUrl: `${url}/clip` };
  });
  const totals = { seconds: result?.seconds ?? null, tracks: result?.tracks ?? null, violations };
  return { ...task, ...totals, name: request.name, createdAt: createdAt.toISOString() };
}

interface Means {
  archive: Archive;
  player: Player;
  media: string;
}

/** It replaces the body parsers, so it needs a scope of its own. */
export function uploadRoutes(app: App, sql: Database, { archive, player, media }: Means): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', (_request, _stream, done) => done(null));
  const uploadAt = async (id: string) => found(await findTask(sql, 'upload', id), 'upload');

  async function requestOf({ name, cameraId, startedAt }: z.infer<typeof uploadQuery>) {
    const camera = cameraId ? found(await findCamera(sql, cameraId), 'camera') : undefined;
    const { timeZone } = (await listSites(sql)).find(({ id }) => id === camera?.siteId) ?? {};
    const calendar = startedAt &&
      timeZone && { calendar: { timeZone, epoch: secondsOf(startedAt) } };
    return { name, zones: zonesInForce(camera?.zones ?? []), ...calendar };
  }

  async function findingAt({ id, index }: z.infer<typeof findingParameters>) {
    const { path, cameraId, request, result } = await uploadAt(id);
    const now = Date.now() / 1000;
    const present = cameraId
      ? await archive.treatment(cameraId, { from: now, to: now }, false)
      : undefined;
    const masks = [...masksOf(request.zones), ...(present?.masks ?? [])];
    const treatment = { masks, findFaces: present?.findFaces };
    return { ...found(result?.findings[index], 'violation'), file: join(media, path), treatment };
  }

  app.post(
    '/api/v1/uploads',
    {
      config,
      schema: {
        summary: 'Start to scan a recorded video, sent as the body',
        querystring: uploadQuery,
        response: { 202: uploadSchema },
      },
    },
    async ({ raw, headers, query }, reply) => {
      const bytes = Number(headers['content-length']);
      if (!(bytes <= MAX_VIDEO_GIGABYTES * 1e9)) {
        const message = `Send a video of at most ${MAX_VIDEO_GIGABYTES} GB, with its Content-Length.`;
        throw new HttpError(bytes ? 413 : 411, message);
      }
      // Going below the floor would have recordings deleted to make room for it.
      if ((await freeBytes(media)) - bytes < (await retentionOf(sql)).minFreeGigabytes * 1e9) {
        throw new HttpError(507, 'The disk has no room for this video above its free-space floor.');
      }
      const { id, path } = await addTask(sql, 'upload', await requestOf(query), query);
      try {
        const file = await placeFor(media, path);
        await pipeline(raw, createWriteStream(file));
        await openVideo(file, query.name);
        await queueTask(sql, id);
      } catch (error) {
        await removeTask(sql, 'upload', id);
        throw error;
      }
      return reply.code(202).send(toUpload(await uploadAt(id)));
    },
  );

  app.get(
    '/api/v1/uploads',
    {
      schema: {
        summary: 'List uploads, newest first',
        response: { 200: itemsSchema(uploadSchema) },
      },
    },
    async () => ({ items: (await listTasks(sql, 'upload')).map(toUpload) }),
  );

  app.get(
    '/api/v1/uploads/:id',
    {
      schema: {
        summary: "An upload's progress, and in the end its violations",
        params: idParameter,
        response: { 200: uploadSchema },
      },
    },
    async ({ params }) => toUpload(await uploadAt(params.id)),
  );

  app.delete(
    '/api/v1/uploads/:id',
    { config, schema: { summary: 'Cancel or delete an upload', params: idParameter } },
    async ({ params }, reply) => {
      found(await removeTask(sql, 'upload', params.id), 'upload');
      return reply.code(204).send();
    },
  );

  app.get(
    '/api/v1/uploads/:id/violations/:index/snapshot',
    {
      schema: { summary: "The clearest frame of an upload's violation", params: findingParameters },
    },
    async ({ params }, reply) => {
      const { at, file, treatment } = await findingAt(params);
      const jpeg = await player.inTurn(async () => {
        const footage = await fileFootage(file, { from: at, to: at + 1 });
        for await (const frame of footage.frames(footage.fps, MAX_SEARCH_SIDE)) {
          return renderPicture(frame, treatment);
        }
        return undefined;
      });
      return sendJpeg(reply, found(jpeg, 'snapshot'));
    },
  );

  app.get(
    '/api/v1/uploads/:id/violations/:index/clip',
    { schema: { summary: "The clip of an upload's violation", params: findingParameters } },
    async ({ params }, reply) => {
      const { start, end, file, treatment } = await findingAt(params);
      const footage = await fileFootage(file, clipSpan(start, end));
      return sendVideo(reply, await player.fileOf(file, { footage, treatment }));
    },
  );
}
