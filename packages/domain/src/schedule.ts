import { z } from 'zod';

export const DAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const;
export type Day = (typeof DAYS)[number];

export const MAX_PERIODS = 21;
const DAY_MINUTES = 24 * 60;
const WEEK_MINUTES = DAYS.length * DAY_MINUTES;

const timeOfDay = z
  .string()
  .regex(/^(([01]?\d|2[0-3]):[0-5]\d|24:00)$/, 'give a time of day such as 07:30');

const periodSchema = z.strictObject({
  days: z.array(z.enum(DAYS)).min(1, 'choose at least one day').describe('On which it starts'),
  from: timeOfDay,
  to: timeOfDay.describe('On the next day, if it is not after `from`'),
});
export type Period = z.infer<typeof periodSchema>;

export const scheduleSchema = z
  .array(periodSchema)
  .max(MAX_PERIODS)
  .default([])
  .describe("When the rule holds, by the site's clock. With no periods, always.");

function minutesOf(time: string): number {
  const [hours = 0, minutes = 0] = time.split(':').map(Number);
  return 60 * hours + minutes;
}

export function crossesMidnight({ from, to }: Period): boolean {
  return minutesOf(to) <= minutesOf(from);
}

const clocks = new Map<string, Intl.DateTimeFormat>();

/** Minutes since Monday began, as a clock on the wall shows them at a time in epoch seconds. */
export function minuteOfWeek(time: number, timeZone: string): number {
  const clock =
    clocks.get(timeZone) ??
    new Intl.DateTimeFormat('en-GB', {
      timeZone,
      weekday: 'short',
      hour: 'numeric',
      minute: 'numeric',
      hourCycle: 'h23',
    });
  clocks.set(timeZone, clock);
  const parts = clock.formatToParts(time * 1000).map(({ type, value }) => [type, value]);
  const { weekday, hour, minute } = Object.fromEntries(parts);
  return DAYS.indexOf(weekday.toLowerCase()) * DAY_MINUTES + minutesOf(`${hour}:${minute}`);
}

export function isScheduled(schedule: Period[], minute: number): boolean {
  const holds = (period: Period) => {
    const from = minutesOf(period.from);
    const length = minutesOf(period.to) - from + (crossesMidnight(period) ? DAY_MINUTES : 0);
    return period.days.some((day) => {
      const start = DAYS.indexOf(day) * DAY_MINUTES + from;
      return (minute - start + WEEK_MINUTES) % WEEK_MINUTES < length;
    });
  };
  return schedule.length === 0 || schedule.some(holds);
}
