import { z } from 'zod';
import { boxSchema } from './box.ts';
import { taskFields } from './footage.ts';
import type { Breach } from './observation.ts';
import { SEVERITIES, VIOLATION_KINDS } from './violation.ts';

export const MAX_VIDEO_GIGABYTES = 8;
export const UPLOAD_KEPT_DAYS = 7;

const findingSchema = z.object({
  kind: z.enum(VIOLATION_KINDS),
  severity: z.enum(SEVERITIES),
  track: z.int(),
  zone: z.string(),
  start: z.number().describe('In seconds of the video'),
  end: z.number(),
  box: boxSchema,
  width: z.int(),
  height: z.int(),
  at: z.number().describe('The moment of its clearest frame, which `box` marks'),
});
/** A violation in an uploaded video. It is no part of any site's record. */
export type Finding = z.infer<typeof findingSchema>;

export function toHundredths(seconds: number): number {
  return Math.round(seconds * 100) / 100;
}

/** A file's breaches, in order. */
export function findingsOf(breaches: Breach[]) {
  return breaches
    .toSorted((a, b) => a.start - b.start || a.track - b.track)
    .map(({ kind, severity, track, zone, start, last, box }) => {
      const times = { start: toHundredths(start), end: toHundredths(last) };
      return { kind, severity, track, zone, ...times, box };
    });
}

export const uploadSchema = z.object({
  ...taskFields,
  name: z.string(),
  seconds: z.number().nullable(),
  tracks: z.int().nullable(),
  violations: z.array(findingSchema.extend({ snapshotUrl: z.string(), clipUrl: z.string() })),
});
export type Upload = z.infer<typeof uploadSchema>;
