import {
  UserError,
  uniformsNamedIn,
  WEARABLES,
  wholePicture,
  type Zone,
  zonesInForce,
  zonesSchema,
} from '@banksman/domain';
import { DataFolder, readSettings } from '@banksman/service';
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

/** Opens the database, whether or not Banksman is running, only if the zones name a uniform. */
export async function rulesOf(zones: Zone[], embedder: string, dataDir?: string): Promise<Rules> {
  if (uniformsNamedIn(zones).length === 0) {
    return { zones, lessons: new Map() };
  }
  const { Installation, lessonsFor } = await import('@banksman/db');
  const settings = readSettings({ BANKSMAN_DATA_DIR: dataDir });
  const folder = new DataFolder(settings.BANKSMAN_DATA_DIR);
  const installation = await Installation.open(folder, settings.DATABASE_URL);
  const lessons = await lessonsFor(installation.sql, zones).finally(() => installation.close());
  for (const [name, lesson] of lessons) {
    if (lesson.embedder !== embedder) {
      throw new UserError(
        `${name} was learnt with another workwear model. \`banksman start\` learns it again with the installed one.`,
      );
    }
  }
  return { zones, lessons };
}
