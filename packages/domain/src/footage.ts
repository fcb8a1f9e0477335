import { z } from 'zod';
import { VIOLATION_KINDS } from './violation.ts';

/** In seconds. */
export interface Span {
  from: number;
  to: number;
}

const CLIP_MARGIN_SECONDS = 5;
export const MAX_CLIP_SECONDS = 60;
export const MAX_PLAYED_SECONDS = 120;
export const MAX_EXPORT_SECONDS = 3600;
export const MAX_TIMELINE_HOURS = 48;

/** What a violation's clip shows. Of a long violation, that is the beginning. */
export function clipSpan(start: number, end: number): Span {
  const from = start - CLIP_MARGIN_SECONDS;
  return { from, to: Math.min(end + CLIP_MARGIN_SECONDS, from + MAX_CLIP_SECONDS) };
}

export function secondsOf(instant: string): number {
  return Date.parse(instant) / 1000;
}

export function instantOf(seconds: number): string {
  return new Date(Math.round(seconds * 1000)).toISOString();
}

/** Two segments that follow each other are a frame apart, and never more than this. */
export const SEGMENT_JOIN_SECONDS = 2;

/** One file of a camera's copied stream. Times are epoch seconds. */
export interface Segment extends Span {
  /** Within the media folder. */
  path: string;
  /** Shared by the segments that follow each other without a break. */
  run: string;
  /** Whether any browser plays it as it is. */
  playable: boolean;
  /** The most that were in view at once. */
  people: number;
}

const spanSchema = z.object({ from: z.iso.datetime(), to: z.iso.datetime() });

export const timelineSchema = z.object({
  recorded: z.array(spanSchema),
  people: z.array(spanSchema).describe('When anyone was in view, to about 10 s'),
  violations: z.array(spanSchema.extend({ id: z.uuid(), kind: z.enum(VIOLATION_KINDS) })),
});
export type Timeline = z.infer<typeof timelineSchema>;

export const FACES = ['blurred', 'shown'] as const;
export type Faces = (typeof FACES)[number];

/** The fields of long work that is done in the background. */
export const taskFields = {
  id: z.uuid(),
  state: z.enum(['waiting', 'working', 'done', 'failed']),
  progress: z.number().describe('From 0 to 1'),
  problem: z.string().nullable().describe('Why it failed, or stopped short'),
  createdAt: z.iso.datetime(),
};

export const exportSchema = spanSchema.extend({
  ...taskFields,
  cameraId: z.uuid(),
  cameraName: z.string(),
  faces: z.enum(FACES),
  fileUrl: z.string().nullable().describe('An H.264 MP4, once it is done'),
});
export type Export = z.infer<typeof exportSchema>;
