import { JUDGED_ITEMS, UserError, wholePicture, type Zone, zoneSchema } from '@banksman/domain';
import { z } from 'zod';
import { readJson } from '../user-files.ts';

const MAX_ZONES = 100;

const zonesFileSchema = z.strictObject({
  zones: z
    .array(zoneSchema)
    .min(1)
    .max(MAX_ZONES)
    .refine(
      (zones) => new Set(zones.map(({ name }) => name)).size === zones.length,
      'two zones have the same name',
    ),
});

function requiredItems(list: string) {
  const names = list
    .toLowerCase()
    .split(/[\s,;]+/)
    .filter(Boolean);
  const stranger = names.find((name) => !JUDGED_ITEMS.some((item) => item === name));
  if (stranger || names.length === 0) {
    const known = JUDGED_ITEMS.join(' and ');
    throw new UserError(
      `Cannot require "${stranger ?? list}": the installed models judge ${known}.`,
    );
  }
  return JUDGED_ITEMS.filter((item) => names.includes(item));
}

/** The file's zones. The whole picture is a zone too if `--require` says so, or no zone has rules. */
export async function zonesFor(options: { require?: string; zones?: string }): Promise<Zone[]> {
  const zones = options.zones
    ? (await readJson(options.zones, zonesFileSchema, 'a zones file')).zones
    : [];
  if (options.require !== undefined) {
    return [...zones, wholePicture(requiredItems(options.require))];
  }
  return zones.every((zone) => zone.ignore) ? [...zones, wholePicture()] : zones;
}
