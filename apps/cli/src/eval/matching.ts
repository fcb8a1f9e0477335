import { type Box, overlap, shareInside } from '@banksman/domain';
import type { Label } from '../sets/labelled-set.ts';

export const MATCHING_OVERLAP = 0.5;

export interface Scored {
  box: Box;
  score: number;
}

/** The label that a box overlaps most, if that is enough. Of equals, the last, as in COCO. */
function bestFit(box: Box, labels: Iterable<Label>, least: number): Label | undefined {
  let best: Label | undefined;
  let most = least;
  for (const label of labels) {
    const shared = overlap(label.box, box);
    if (shared >= most) {
      [best, most] = [label, shared];
    }
  }
  return best;
}

/** Pairs detections, best score first, with the free label that each overlaps most. */
export function matchLabels<Found extends Scored>(
  found: Found[],
  labels: Label[],
  least = MATCHING_OVERLAP,
): Map<Found, Label> {
  const free = new Set(labels);
  const pairs = new Map<Found, Label>();
  for (const detection of found.toSorted((a, b) => b.score - a.score)) {
    const best = bestFit(detection.box, free, least);
    if (best) {
      free.delete(best);
      pairs.set(detection, best);
    }
  }
  return pairs;
}

/** Whether a box lies in a region where nothing is right or wrong. */
export function isIgnored(box: Box, labels: Label[], least = MATCHING_OVERLAP): boolean {
  return labels.some((label) => label.ignored && shareInside(box, label.box) >= least);
}
