import { z } from 'zod';
import type { Point } from './box.ts';
import { JUDGED_ITEMS, type JudgedItem } from './person.ts';

/** Long enough to let a misread frame or two pass, short enough to alert within seconds. */
const DEFAULT_GRACE_SECONDS = 1;
const MAX_CORNERS = 200;

const graceSeconds = z.number().min(0).max(3600).default(DEFAULT_GRACE_SECONDS);
const outside = 'corners are fractions of the picture, from 0 to 1';
const fraction = z.number().min(0, outside).max(1, outside);

const ruleSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('wear'),
    items: z.array(z.enum(JUDGED_ITEMS)).min(1),
    graceSeconds,
  }),
  z.strictObject({ type: z.literal('no_entry'), graceSeconds }),
]);

export const zoneSchema = z
  .strictObject({
    name: z.string().min(1).max(100),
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

/** What applies to a camera with no zones of its own. */
export function wholePicture(items: readonly JudgedItem[] = JUDGED_ITEMS): Zone {
  return {
    name: 'Whole picture',
    polygon: [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
    ],
    ignore: false,
    rules: [{ type: 'wear', items: [...items], graceSeconds: DEFAULT_GRACE_SECONDS }],
  };
}

/** Feet on or past the picture's edge count as just inside it. */
function withinPicture(value: number): number {
  return Math.min(Math.max(value, 1e-6), 1 - 1e-6);
}

/** Whether a point, in fractions of the picture, lies in the zone. */
export function zoneHolds({ polygon }: Zone, point: Point): boolean {
  const x = withinPicture(point[0]);
  const y = withinPicture(point[1]);
  const crossings = polygon.filter(([x1, y1], index) => {
    const [x2, y2] = polygon.at(index - 1) ?? [x1, y1];
    return y1 > y !== y2 > y && x < x1 + ((y - y1) / (y2 - y1)) * (x2 - x1);
  });
  return crossings.length % 2 === 1;
}
