import { type Box, type Size, shareInside, type TrackedPerson } from '@banksman/domain';

/** Someone at the picture's edge may be cut off, and may have lost their head to it. */
const AT_EDGE = 0.5;
const EDGE_SHARE = 0.005;

/** How well a frame shows whoever is in a box: large, sure, whole and behind nobody. */
export function clarityOf(box: Box, people: TrackedPerson[], { width, height }: Size): number {
  const person = people.find((one) => one.box === box);
  const inFront = people.filter(
    (one) => one !== person && one.box[1] + one.box[3] >= box[1] + box[3],
  );
  const covered = person ? Math.max(0, ...inFront.map((one) => shareInside(box, one.box))) : 0;
  const margin = Math.min(box[0], box[1], width - box[0] - box[2], height - box[1] - box[3]);
  const whole = margin > EDGE_SHARE * height ? 1 : AT_EDGE;
  return box[3] * (person?.score ?? 1) * (1 - covered) * whole;
}
