import { z } from 'zod';

export const MAX_RECORDING_HOURS = 24 * 90;
export const MAX_KEPT_DAYS = 36_500;
export const MAX_FREE_GIGABYTES = 1_000_000;

const days = z.int().min(1).max(MAX_KEPT_DAYS).nullable();

export const retentionSchema = z.strictObject({
  recordingHours: z.int().min(1).max(MAX_RECORDING_HOURS).describe("Of each camera's own stream"),
  evidenceDays: days.describe('Of snapshots and clips. Null keeps them while there is room.'),
  recordDays: days.describe('Of violations and faults; their totals stay. Null keeps them.'),
  minFreeGigabytes: z
    .number()
    .min(1)
    .max(MAX_FREE_GIGABYTES)
    .describe('Old media is deleted early to keep this much of the disk free'),
});
export type Retention = z.infer<typeof retentionSchema>;
