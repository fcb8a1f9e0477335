import { z } from 'zod';
import { MAKES } from './make.ts';
import { nameSchema } from './name.ts';

export const MAX_CHANNEL = 1024;
export const MAX_LIST_MEGABYTES = 2;
export const MAX_LIST_ROWS = 5000;

const url = z.string().max(2000);
const line = z
  .string()
  .max(200)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'cannot hold line breaks or control characters');

/** Where a camera's streams are: URLs, or a make and an address. */
export const sourceSchema = z
  .object({
    url: url.describe('The main or only stream: rtsp:// or rtsps://, with the login if any'),
    subUrl: url
      .nullable()
      .describe('A smaller stream of the same view, which is cheaper to analyse'),
    make: z.enum(MAKES).describe('With `address`, in place of the URLs'),
    address: line.describe('A host, with the RTSP port if not 554, or the ONVIF port if not 80'),
    channel: z.int().min(1).max(MAX_CHANNEL).describe('Of a camera behind a recorder'),
    user: line,
    password: line.describe('Exactly as it is, not percent-encoded'),
  })
  .partial();
export type Source = z.infer<typeof sourceSchema>;

export const newCameraSchema = sourceSchema.extend({
  name: nameSchema('camera'),
  siteId: z.uuid().optional().describe('By default, the oldest site'),
});
export type NewCamera = z.infer<typeof newCameraSchema>;

export const cameraChangeSchema = newCameraSchema
  .extend({ paused: z.boolean() })
  .partial()
  .strict();
export type CameraChange = z.infer<typeof cameraChangeSchema>;

export const trialSchema = z.object({
  stream: z.enum(['main', 'sub']),
  url: z.string().describe('Without the password'),
  problem: z.string().nullable().describe('Why there is no video'),
  video: z
    .object({
      codec: z.string(),
      width: z.int(),
      height: z.int(),
      fps: z.number().nullable(),
      picture: z.string().describe('A JPEG, as a data URL'),
    })
    .nullable(),
});
/** What came of testing one stream. */
export type Trial = z.infer<typeof trialSchema>;

/** Such as "H.264, 1920×1080, 25 fps". */
export function videoInWords({ codec, width, height, fps }: NonNullable<Trial['video']>): string {
  return `${codec}, ${width}×${height}${fps ? `, ${Number(fps.toFixed(1))} fps` : ''}`;
}

export const discoveredSchema = z.object({
  address: z.string(),
  name: z.string(),
  registered: z.boolean().describe('Whether a camera at this host has been added'),
});
export type Discovered = z.infer<typeof discoveredSchema>;

export const OUTCOMES = ['added', 'changed', 'unchanged', 'error'] as const;

export const importedRowSchema = z.object({
  row: z.int().describe('As a spreadsheet numbers it'),
  name: z.string(),
  site: z.string().nullable(),
  url: z.string().nullable().describe('Without the password'),
  subUrl: z.string().nullable(),
  outcome: z.enum(OUTCOMES),
  message: z.string().nullable().describe('The error, or something to check'),
});
export type ImportedRow = z.infer<typeof importedRowSchema>;

/** Such as "38 added, 2 with errors". */
export function importSummary(rows: ImportedRow[], preview: boolean): string {
  const words = {
    added: preview ? 'to add' : 'added',
    changed: preview ? 'to change' : 'changed',
    unchanged: 'unchanged',
    error: 'with errors',
  };
  return OUTCOMES.flatMap((outcome) => {
    const count = rows.filter((row) => row.outcome === outcome).length;
    return count > 0 ? `${count} ${words[outcome]}` : [];
  }).join(', ');
}
