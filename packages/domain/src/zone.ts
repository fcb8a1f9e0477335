import { z } from 'zod';
import { type Box, feetOf, type Point } from './box.ts';
import type { Size } from './frame.ts';
import { GEAR } from './item.ts';
import { nameSchema } from './name.ts';
import { MAX_UNIFORMS } from './uniform.ts';

/** What a rule can tell people to wear. */
export const WEARABLES = [...GEAR, 'workwear'] as const;
export type Wearable = (typeof WEARABLES)[number];

/** Long enough to let a misread frame or two pass, short enough to alert within seconds. */
export const WEAR_GRACE_SECONDS = 1;
/** A supervisor may walk in last, or have the armband turned away for a moment. */
export const SUPERVISOR_GRACE_SECONDS = 10;
export const MAX_GRACE_SECONDS = 3600;
const MAX_CORNERS = 200;
const MAX_ZONES = 100;

const grace = z.number().min(0).max(MAX_GRACE_SECONDS);
const graceSeconds = grace.default(WEAR_GRACE_SECONDS);
const uniforms = z.array(nameSchema('uniform')).max(MAX_UNIFORMS).default([]);
const outside = 'corners are fractions of the picture, from 0 to 1';
const fraction = z.number().min(0, outside).max(1, outside);

const ruleSchema = z.discriminatedUnion('type', [
  z
    .strictObject({
      type: z.literal('wear'),
      items: z.array(z.enum(WEARABLES)).min(1),
      uniforms: uniforms.describe('The only workwear accepted. With none, any work clothes pass.'),
      graceSeconds,
    })
    .refine(
      (rule) => rule.uniforms.length === 0 || rule.items.includes('workwear'),
      'names uniforms, so its items must include "workwear"',
    ),
  z.strictObject({ type: z.literal('no_entry'), graceSeconds }),
  z.strictObject({
    type: z.literal('supervisor'),
    uniforms: uniforms.describe('Garments that mark a supervisor, as the red armband does'),
    graceSeconds: grace.default(SUPERVISOR_GRACE_SECONDS),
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
    rules: z.array(ruleSchema).max(20).default([]),
  })
  .refine((zone) => zone.ignore || zone.rules.length > 0, 'needs rules, or "ignore": true');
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
    rules: rules.map((rule) => ruleSchema.parse(rule)),
  };
}

/** Where no zone has rules, the whole picture demands a helmet and a vest. */
export function zonesInForce(zones: Zone[]): Zone[] {
  return zones.every((zone) => zone.ignore) ? [...zones, wholePicture()] : zones;
}

export function uniformsNamedIn(zones: Zone[]): string[] {
  const rules = zones.flatMap((zone) => zone.rules);
  return [...new Set(rules.flatMap((rule) => (rule.type === 'no_entry' ? [] : rule.uniforms)))];
}

/** Feet on or past the picture's edge count as just inside it. */
function withinPicture(value: number): number {
  return Math.min(Math.max(value, 1e-6), 1 - 1e-6);
}

/** Whether a point, in fractions of the picture, lies in the zone. */
export function zoneHolds({ polygon }: Area, point: Point): boolean {
  const x = withinPicture(point[0]);
  const y = withinPicture(point[1]);
  const crossings = polygon.filter(([x1, y1], index) => {
    const [x2, y2] = polygon.at(index - 1) ?? [x1, y1];
    return y1 > y !== y2 > y && x < x1 + ((y - y1) / (y2 - y1)) * (x2 - x1);
  });
  return crossings.length % 2 === 1;
}

/** The areas in which someone's feet are: none, if one of them is to be ignored. */
export function areasOf<Kind extends Area>(person: Box, areas: Kind[], picture: Size): Kind[] {
  const [x, y] = feetOf(person);
  const holding = areas.filter((area) => zoneHolds(area, [x / picture.width, y / picture.height]));
  return holding.some((area) => area.ignore) ? [] : holding;
}
