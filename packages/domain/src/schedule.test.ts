import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAYS, isScheduled, minuteOfWeek } from './schedule.ts';

const holds = (schedule, instant, timeZone) =>
  isScheduled(schedule, minuteOfWeek(Date.parse(instant) / 1000, timeZone));

test.each([
  ['2027-01-10T21:59:00Z', false],
  ['2027-01-10T22:00:00Z', true],
  ['2027-01-11T05:59:00Z', true],
  ['2027-01-11T06:00:00Z', false],
  ['2027-01-10T03:00:00Z', false],
])("Sunday's night shift runs into Monday: %s", (instant, expected) => {
  expect(holds([{ days: ['sun'], from: '22:00', to: '06:00' }], instant, 'UTC')).toBe(expected);
});

test.each([
  ['Europe/London', '2027-03-27T07:30:00Z', false],
  ['Europe/London', '2027-03-28T07:30:00Z', true],
  ['Asia/Kolkata', '2027-03-28T02:29:00Z', false],
  ['Asia/Kolkata', '2027-03-28T02:30:00Z', true],
])('hours follow the clock of %s at %s', (timeZone, instant, expected) => {
  expect(holds([{ days: DAYS, from: '08:00', to: '17:00' }], instant, timeZone)).toBe(expected);
});

test('a day shift and its night shift together hold at every minute, and never both', () => {
  const time = fc.integer({ min: 0, max: 1439 });
  const text = (minute) => `${Math.floor(minute / 60)}:${String(minute % 60).padStart(2, '0')}`;
  fc.assert(
    fc.property(time, time, fc.integer({ min: 0, max: 10_079 }), (a, b, minute) => {
      fc.pre(a !== b);
      const shift = (from, to) =>
        isScheduled([{ days: DAYS, from: text(from), to: text(to) }], minute);
      expect(shift(a, b)).toBe(!shift(b, a));
    }),
  );
});
