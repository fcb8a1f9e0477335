import { type Box, type Frame, sampleColours } from '@banksman/domain';

/** In the frame's pixels. Below it a head is a few pixels wide, and verdicts are guesses. */
export const MIN_JUDGED_HEIGHT = 48;
/** A person whose brightest part is below this level of 255 is a silhouette. */
const MIN_BRIGHTNESS = 28;
/** Infrared pictures differ between channels by no more than compression and a tint allow. */
const MIN_COLOUR_LEVELS = 10;

/** Whether someone is large and bright enough to judge at all. */
export function isLegible(frame: Frame, person: Box): boolean {
  return (
    person[3] >= MIN_JUDGED_HEIGHT &&
    sampleColours(frame, person, 8).some((colour) => Math.max(...colour) >= MIN_BRIGHTNESS)
  );
}

/** False for a grey picture, in which hi-vis cannot be told from any other pale cloth. */
export function hasColour(frame: Frame, people: Box[]): boolean {
  const whole: Box = [0, 0, frame.width, frame.height];
  const isColourful = (colour: number[]) =>
    Math.max(...colour) - Math.min(...colour) >= MIN_COLOUR_LEVELS;
  return [whole, ...people].some((box) => sampleColours(frame, box, 16).some(isColourful));
}
