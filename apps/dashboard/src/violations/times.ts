import type { Violation } from '@banksman/domain';

const timeOnly = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });
const dateAndTime = new Intl.DateTimeFormat(undefined, {
  dateStyle: 'medium',
  timeStyle: 'medium',
});

const hourAndMinute = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });

export function clockTime(instant: string): string {
  return hourAndMinute.format(new Date(instant));
}

export function fullTime(instant: string): string {
  return dateAndTime.format(new Date(instant));
}

/** With the date only if it is not today. */
export function shortTime(instant: string): string {
  const date = new Date(instant);
  return (date.toDateString() === new Date().toDateString() ? timeOnly : dateAndTime).format(date);
}

export function durationOf({ startedAt, endedAt }: Violation): string {
  return endedAt ? lengthOf(startedAt, endedAt) : 'Ongoing';
}

export function lengthOf(from: string, to: string): string {
  const seconds = Math.round((Date.parse(to) - Date.parse(from)) / 1000);
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}
