import { z } from 'zod';
import { nameSchema } from './name.ts';
import { zoneSchema } from './zone.ts';

export const newCameraSchema = z.object({
  name: nameSchema('camera'),
  url: z.string().max(2000).describe('rtsp:// or rtsps://, with the user and password if any'),
});
export type NewCamera = z.infer<typeof newCameraSchema>;

export const cameraSchema = z.object({
  id: z.uuid(),
  name: z.string(),
  url: z.string().describe('Without the password'),
  status: z.enum(['connecting', 'online', 'offline']),
  problem: z.string().nullable().describe('Why the camera is offline or not analysed'),
  demo: z.enum(['simulated', 'recording']).nullable().describe('Set on cameras of `--demo`'),
  width: z.int().nullable(),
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
export type CameraHealth = Pick<Camera, 'status' | 'problem' | 'width' | 'height'> & CameraCounts;

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}
