import { z } from 'zod';
import { boxSchema } from './box.ts';

export const VIOLATION_KINDS = [
  'no_helmet',
  'no_vest',
  'wrong_workwear',
  'intrusion',
  'no_supervisor',
] as const;
export type ViolationKind = (typeof VIOLATION_KINDS)[number];

export const KIND_NAMES: Record<ViolationKind, string> = {
  no_helmet: 'No helmet',
  no_vest: 'No vest',
  wrong_workwear: 'Wrong workwear',
  intrusion: 'Intrusion',
  no_supervisor: 'No supervisor',
};

export const SEVERITIES = ['low', 'medium', 'high'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const violationSchema = z.object({
  id: z.uuid(),
  cameraId: z.uuid(),
  cameraName: z.string(),
  simulated: z.boolean().describe('Raised on rendered footage'),
  kind: z.enum(VIOLATION_KINDS),
  severity: z.enum(SEVERITIES),
  zone: z.string(),
  track: z.int().describe('Counts from 1 each time that Banksman starts to watch the camera'),
  startedAt: z.iso.datetime(),
  endedAt: z.iso.datetime().nullable(),
  box: boxSchema.describe(
    "The person, or all the unsupervised, in the snapshot: x, y, width, height in the camera's pixels",
  ),
  width: z.int().describe("Of the camera's picture, when the snapshot was taken"),
  height: z.int(),
  snapshotUrl: z.string().nullable(),
  clipUrl: z.string().nullable(),
  pinned: z.boolean().describe('Whether it and its evidence are kept whatever the retention'),
  revision: z.int().describe('Grows with every change'),
});
export type Violation = z.infer<typeof violationSchema>;
