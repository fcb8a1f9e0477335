import { type Box, type Frame, sampleColours } from '@banksman/domain';

/** Top and height of the shoulders, belly and legs, as shares of a person's box. */
const BANDS = [
  [0.15, 0.18],
  [0.33, 0.2],
  [0.55, 0.25],
] as const;
/** Tints survive a step into the shade; brightness does not, so it counts for less. */
const BRIGHTNESS_WEIGHT = 0.4;

/** The rough colours of someone's clothes: enough to tell passers-by apart, never who they are. */
export type Clothing = number[];

export function clothingOf(frame: Frame, [x, y, width, height]: Box): Clothing {
  return BANDS.flatMap(([top, share]) => {
    const band: Box = [x + width * 0.3, y + height * top, width * 0.4, height * share];
    const colours = sampleColours(frame, band, 5);
    const mean = (channel: 0 | 1 | 2) =>
      colours.reduce((sum, colour) => sum + colour[channel], 0) / colours.length;
    const [red, green, blue] = [mean(0), mean(1), mean(2)];
    return [(BRIGHTNESS_WEIGHT * (red + green + blue)) / 3, red - green, blue - green];
  });
}

/** The root mean square difference, in levels of 255. */
export function clothingDifference(a: Clothing, b: Clothing): number {
  return Math.hypot(...a.map((value, index) => value - (b[index] ?? 0))) / Math.sqrt(a.length);
}

export function blendClothing(known: Clothing, seen: Clothing, share: number): Clothing {
  return known.map((value, index) => value + ((seen[index] ?? 0) - value) * share);
}
