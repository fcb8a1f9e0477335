import {
  ownTimeZone,
  secondsOf,
  timeZoneSchema,
  UserError,
  uniformsNamedIn,
  WEARABLES,
  wholePicture,
  type Zone,
  zonesInForce,
  zonesSchema,
} from '@banksman/domain';
import type { Rules } from '@banksman/tracking';
import { z } from 'zod';
import { readJson } from '../user-files.ts';

const DEMANDS = [...WEARABLES, 'supervisor'] as const;

const zonesFileSchema = z.strictObject({ zones: zonesSchema.min(1) });

function demandsIn(list: string) {
  const names = list
    .toLowerCase()
    .split(/[\s,;]+/)
    .filter(Boolean)
    // It is the supervisor who wears the armband, not everyone.
    .map((name) => (name === 'armband' ? 'supervisor' : name));
  const stranger = names.find((name) => !DEMANDS.some((demand) => demand === name));
  if (stranger || names.length === 0) {
    throw new UserError(`Cannot require "${stranger ?? list}". Give any of ${DEMANDS.join(', ')}.`);
  }
  return DEMANDS.filter((demand) => names.includes(demand));
}

/** The file's zones. The whole picture is a zone too if `--require` says so, or no zone has rules. */
export async function zonesFor(options: { require?: string; zones?: string }): Promise<Zone[]> {
  const zones = options.zones
    ? (await readJson(options.zones, zonesFileSchema, 'a zones file')).zones
    : [];
  return options.require === undefined
    ? zonesInForce(zones)
    : [...zones, wholePicture(demandsIn(options.require))];
}

interface Options {
  dataDir?: string;
  start?: string;
  timeZone?: string;
}

function calendarOf(
  zones: Zone[],
  { start, timeZone = ownTimeZone() }: Options,
): Rules['calendar'] {
  if (!timeZoneSchema.safeParse(timeZone).success) {
    throw new UserError('Give --time-zone a name such as Europe/London.');
  }
  if (start === undefined) {
    if (zones.some(({ rules }) => rules.some(({ schedule }) => schedule.length > 0))) {
      console.error('Every rule is applied throughout. Give --start to follow their schedules.');
    }
    return undefined;
  }
  if (!z.iso.datetime({ offset: true }).safeParse(start).success) {
    throw new UserError('Give --start a time with its offset, such as 2027-01-31T22:00:00+01:00.');
  }
  return { timeZone, epoch: secondsOf(start) };
}

/** Opens the database, whether or not Banksman is running, only if the zones name a uniform. */
export async function rulesOf(zones: Zone[], embedder: string, options: Options): Promise<Rules> {
  const calendar = calendarOf(zones, options);
  if (uniformsNamedIn(zones).length === 0) {
    return { zones, calendar, lessons: new Map() };
  }
  const { lessonsFor } = await import('@banksman/db');
  const { withDatabase } = await import('../database.ts');
  const lessons = await withDatabase(options.dataDir, (sql) => lessonsFor(sql, zones));
  for (const [name, lesson] of lessons) {
    if (lesson.embedder !== embedder) {
      throw new UserError(
        `${name} was learnt with another workwear model. \`banksman start\` learns it again with the installed one.`,
      );
    }
  }
  return { zones, calendar, lessons };
}
