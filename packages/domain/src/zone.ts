import { z } from 'zod';
import { type Box, feetOf, type Point } from './box.ts';
import type { Size } from './frame.ts';
import { GEAR } from './item.ts';
import { nameSchema } from './name.ts';
import { isScheduled, scheduleSchema } from './schedule.ts';
import { MAX_UNIFORMS } from './uniform.ts';
import { SEVERITIES, type Severity } from './violation.ts';

/** What a rule can tell people to wear. */
export const WEARABLES = [...GEAR, 'workwear'] as const;
export type Wearable = (typeof WEARABLES)[number];

/** Long enough to let a misread frame or two pass, short enough to alert within seconds. */
const WEAR_GRACE_SECONDS = 1;
/** A supervisor may walk in last, or have the armband turned away for a moment. */
/** Someone can cross a pit's edge or a crane's path in less than a second. */
const ENTRY_GRACE_SECONDS = 0.2;
const SUPERVISOR_GRACE_SECONDS = 10;
export const MAX_GRACE_SECONDS = 3600;
export const MAX_CORNERS = 200;
export const MAX_ZONES = 100;

function terms(graceSeconds: number, severity: Severity) {
  return {
    graceSeconds: z.number().min(0).max(MAX_GRACE_SECONDS).default(graceSeconds),
    severity: z.enum(SEVERITIES).default(severity),
    schedule: scheduleSchema,
  };
}

const uniforms = z.array(nameSchema('uniform')).max(MAX_UNIFORMS).default([]);
const outside = 'corners are fractions of the picture, from 0 to 1';
const fraction = z.number().min(0, outside).max(1, outside);

export const ruleSchema = z.discriminatedUnion('type', [
  z
    .strictObject({
      type: z.literal('wear'),
      items: z.array(z.enum(WEARABLES)).min(1),
      uniforms: uniforms.describe('The only workwear accepted. With none, any work clothes pass.'),
      ...terms(WEAR_GRACE_SECONDS, 'medium'),
    })
    .refine(
      (rule) => rule.uniforms.length === 0 || rule.items.includes('workwear'),
      'names uniforms, so its items must include "workwear"',
    ),
  z.strictObject({ type: z.literal('no_entry'), ...terms(ENTRY_GRACE_SECONDS, 'high') }),
  z.strictObject({
    type: z.literal('supervisor'),
    uniforms: uniforms.describe('Garments that mark a supervisor, as the red armband does'),
    ...terms(SUPERVISOR_GRACE_SECONDS, 'medium'),
  }),
]);
export type Rule = z.infer<typeof ruleSchema>;

export const zoneSchema = z
  .strictObject({
    name: nameSchema('zone'),
    polygon: z
      .array(z.tuple([fraction, fraction]))
      .min(3)
      .max(MAX_CORNERS),
    /** People here are left alone, whatever other zones demand. */
    ignore: z.boolean().default(false),
    /** Blacked out in everything that is analysed, shown or exported. */
    mask: z.boolean().default(false),
    rules: z.array(ruleSchema).max(60).default([]),
  })
  .refine(
    (zone) => zone.ignore || zone.mask || zone.rules.length > 0,
    'needs rules, or "ignore": true, or "mask": true',
  )
  .refine((zone) => !zone.mask || zone.rules.length === 0, 'is a mask, so it can have no rules');
export type Zone = z.infer<typeof zoneSchema>;
export type Area = Pick<Zone, 'polygon' | 'ignore'>;

export const zonesSchema = z
  .array(zoneSchema)
  .max(MAX_ZONES)
  .refine(
    (zones) => new Set(zones.map(({ name }) => name)).size === zones.length,
    'two zones have the same name',
  );

export function wholePicture(demands: readonly (Wearable | 'supervisor')[] = GEAR): Zone {
  const items = WEARABLES.filter((item) => demands.includes(item));
  const rules = [
    ...(items.length > 0 ? [{ type: 'wear', items }] : []),
    ...(demands.includes('supervisor') ? [{ type: 'supervisor' }] : []),
  ];
  return {
    name: 'Whole picture',
    polygon: [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
    ],
    ignore: false,
    mask: false,
    rules: rules.map((rule) => ruleSchema.parse(rule)),
  };
}

/** Where no zone has rules, the whole picture demands a helmet and a vest. */
export function zonesInForce(zones: Zone[]): Zone[] {
  return zones.every((zone) => zone.ignore || zone.mask) ? [...zones, wholePicture()] : zones;
}

/** The zones with only those rules that hold in a minute of the week. */
export function zonesAt(zones: Zone[], minute: number): Zone[] {
  return zones.map((zone) => ({
    ...zone,
    rules: zone.rules.filter(({ schedule }) => isScheduled(schedule, minute)),
  }));
}

export function uniformsNamedIn(zones: Zone[]): string[] {
  const rules = zones.flatMap((zone) => zone.rules);
  return [...new Set(rules.flatMap((rule) => (rule.type === 'no_entry' ? [] : rule.uniforms)))];
}

/** Feet on or past the picture's edge count as just inside it. */
function withinPicture(value: number): number {
  return Math.min(Math.max(value, 1e-6), 1 - 1e-6);
}

/** Where a polygon's edges cross a level line. */
export function crossingsAt(polygon: Point[], y: number): number[] {
  return polygon.flatMap(([x1, y1], index) => {
    const [x2, y2] = polygon.at(index - 1) ?? [x1, y1];
    return y1 > y !== y2 > y ? x1 + ((y - y1) / (y2 - y1)) * (x2 - x1) : [];
  });
}

/** Whether a point, in fractions of the picture, lies in the zone. */
export function zoneHolds({ polygon }: Pick<Zone, 'polygon'>, point: Point): boolean {
  const x = withinPicture(point[0]);
  return crossingsAt(polygon, withinPicture(point[1])).filter((edge) => x < edge).length % 2 === 1;
}

/** The areas in which someone's feet are: none, if one of them is to be ignored. */
export function areasOf<Kind extends Area>(person: Box, areas: Kind[], picture: Size): Kind[] {
  const [x, y] = feetOf(person);
  const holding = areas.filter((area) => zoneHolds(area, [x / picture.width, y / picture.height]));
  return holding.some((area) => area.ignore) ? [] : holding;
}
