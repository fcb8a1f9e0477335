import { type Database, timelineOf } from '@banksman/db';
import { MAX_PLAYED_SECONDS, MAX_TIMELINE_HOURS, timelineSchema } from '@banksman/domain';
import type { Archive } from '@banksman/evidence';
import { type App, idParameter, spanFields, spanOf } from '../app.ts';
import { found } from '../errors.ts';
import { sendVideo } from '../files.ts';
import { fixedSpan, untilQuery } from '../playback.ts';
import type { Player } from '../player.ts';

export function recordingRoutes(app: App, sql: Database, archive: Archive, player: Player): void {
  app.get(
    '/api/v1/cameras/:id/timeline',
    {
      schema: {
        summary: 'When a camera was recorded, saw people and raised violations',
        params: idParameter,
        querystring: spanFields,
        response: { 200: timelineSchema },
      },
    },
    ({ params, query }) => timelineOf(sql, params.id, spanOf(query, MAX_TIMELINE_HOURS * 3600)),
  );

  app.get(
    '/api/v1/cameras/:id/recording',
    {
      schema: {
        summary: "A short range of a camera's recording, as an H.264 MP4 to play",
        params: idParameter,
        querystring: spanFields.extend(untilQuery.shape),
      },
    },
    async ({ params: { id }, query }, reply) => {
      const span = fixedSpan(spanOf(query, MAX_PLAYED_SECONDS), query.until, reply);
      if (!span) {
        return reply;
      }
      const showing = found(await archive.recording(id, span), 'recording');
      return sendVideo(reply, await player.fileOf(id, showing));
    },
  );
}
