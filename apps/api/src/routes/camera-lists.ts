import { exportCameras, importCameras } from '@banksman/cameras';
import type { Database } from '@banksman/db';
import { importedRowSchema, MAKES, MAX_LIST_MEGABYTES } from '@banksman/domain';
import type { SecretBox } from '@banksman/service';
import { z } from 'zod';
import { type App, itemsSchema } from '../app.ts';
import { asDownload, bytesOf, takeBytes } from '../files.ts';

const TYPES = {
  csv: 'text/csv; charset=utf-8',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
};

export function cameraListRoutes(app: App, sql: Database, secrets: SecretBox): void {
  takeBytes(app);

  app.post(
    '/api/v1/cameras/import',
    {
      bodyLimit: MAX_LIST_MEGABYTES * 1e6,
      schema: {
        summary: 'Add or update the cameras of a CSV or XLSX list, sent as the body',
        querystring: z.strictObject({
          preview: z
            .stringbool()
            .default(false)
            .describe('Say what would happen, and change nothing'),
          make: z.enum(MAKES).optional().describe('For the rows that give none'),
          siteId: z.uuid().optional().describe('For the rows that give none'),
        }),
        response: { 200: itemsSchema(importedRowSchema) },
      },
    },
    async ({ body, query }) => ({ items: await importCameras(sql, secrets, bytesOf(body), query) }),
  );

  app.get(
    '/api/v1/cameras/export',
    {
      schema: {
        summary: 'The camera list, without passwords',
        querystring: z.object({ format: z.enum(['csv', 'xlsx']).default('csv') }),
      },
    },
    async ({ query: { format } }, reply) =>
      asDownload(reply, `cameras.${format}`)
        .type(TYPES[format])
        .send(await exportCameras(sql, format)),
  );
}
