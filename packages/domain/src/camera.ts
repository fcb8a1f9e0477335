import { z } from 'zod';
import { FAULT_KINDS, type OpenFault } from './fault.ts';
import { zoneSchema } from './zone.ts';

const readingsSchema = z.object({
  stream: z.enum(['main', 'sub']).nullable().describe('The one being analysed'),
  watchedRate: z.number().describe('Frames a second that were checked for change'),
  analysedRate: z.number().describe('Frames a second that went through the models'),
  droppedRate: z.number().describe('Frames a second that were lost to overload or to a fault'),
  unjudgedShare: z.number().nullable().describe('Of recent person-time, from 0 to 1'),
  notices: z.array(z.string()).describe('What should be put right, though the camera is watched'),
});
export type Readings = z.infer<typeof readingsSchema>;

export const NO_READINGS: Readings = {
  stream: null,
  watchedRate: 0,
  analysedRate: 0,
  droppedRate: 0,
  unjudgedShare: null,
  notices: [],
};

export const cameraSchema = z.object({
  id: z.uuid(),
  name: z.string(),
  siteId: z.uuid(),
  url: z.string().describe('Of the main or only stream, without the password'),
  subUrl: z.string().nullable(),
  status: z.enum(['connecting', 'online', 'offline', 'paused']),
  problem: z.string().nullable().describe('Why the camera is offline, not seeing or not analysed'),
  health: readingsSchema.extend({
    faults: z.array(z.enum(FAULT_KINDS)).describe('Those that are ongoing'),
    lastError: z.object({ message: z.string(), at: z.iso.datetime() }).nullable(),
  }),
  demo: z.enum(['simulated', 'recording']).nullable().describe('Set on cameras of `--demo`'),
  width: z.int().nullable().describe('Of the stream being analysed'),
  height: z.int().nullable(),
  zones: z.array(zoneSchema).describe('Without rules here, everyone needs a helmet and a vest'),
  createdAt: z.iso.datetime(),
});
export type Camera = z.infer<typeof cameraSchema>;

export interface CameraCounts {
  /** Frames that went through the models. */
  analysed: number;
  /** Frames that the motion gate found unchanged. */
  skipped: number;
  /** Frames lost to overload or to a fault. */
  dropped: number;
  tracks: number;
}

/** What ingest reports about a camera. Counts are since its last report. */
export interface CameraHealth extends Pick<Camera, 'problem' | 'width' | 'height'>, CameraCounts {
  status: Exclude<Camera['status'], 'paused'>;
  readings: Readings;
  faults: OpenFault[];
}

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}
