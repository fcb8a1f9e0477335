import { z } from 'zod';
import { nameSchema } from './name.ts';

export const MAX_SITES = 1000;

function isTimeZone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    // A fixed offset would be an hour out for half of the year.
    return /^[a-z]/i.test(timeZone);
  } catch {
    return false;
  }
}

export function ownTimeZone(): string {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return timeZone && isTimeZone(timeZone) ? timeZone : 'UTC';
}

export const timeZoneSchema = z
  .string()
  .trim()
  .max(100)
  .refine(isTimeZone, 'give a time zone such as Europe/London');

const blurEvidence = z
  .boolean()
  .describe('Whether faces are blurred in stored evidence and in playback, as well as in exports');

export const siteChangeSchema = z
  .strictObject({ name: nameSchema('site'), timeZone: timeZoneSchema, blurEvidence })
  .partial();
export type SiteChange = z.infer<typeof siteChangeSchema>;

export const newSiteSchema = siteChangeSchema.required({ name: true, timeZone: true });
export type NewSite = z.infer<typeof newSiteSchema>;

export const siteSchema = z.object({
  id: z.uuid(),
  name: z.string(),
  timeZone: z.string(),
  blurEvidence,
});
export type Site = z.infer<typeof siteSchema>;
