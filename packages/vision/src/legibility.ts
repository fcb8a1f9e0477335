import { type Box, type Frame, isTooSmall, sampleColours } from '@banksman/domain';

/** The crop of a wider box is squeezed beyond anything that the network has learnt. */
const MAX_WIDTH_TO_HEIGHT = 2.5;
/** A person whose brightest part is below this level of 255 is a silhouette. */
const MIN_BRIGHTNESS = 28;
/** Infrared pictures differ between channels by no more than compression and a tint allow. */
const MIN_COLOUR_LEVELS = 10;

/** Whether someone is large, upright and bright enough to judge at all. */
export function isLegible(frame: Frame, person: Box): boolean {
  return (
    !isTooSmall(person) &&
    person[2] <= MAX_WIDTH_TO_HEIGHT * person[3] &&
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
