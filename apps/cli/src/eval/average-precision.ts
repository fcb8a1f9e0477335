import { type Box, overlap, shareInside } from '@banksman/domain';
import type { Label } from './coco.ts';

const MATCHING_OVERLAP = 0.5;
const MAX_DETECTIONS = 100;
const RECALL_STEPS = 100;

interface Scored {
  box: Box;
  score: number;
}

/** Pairs detections, best score first, with the free label that each overlaps most. */
export function matchLabels<Found extends Scored>(
  found: Found[],
  labels: Label[],
): Map<Found, Label> {
  const free = new Set(labels.filter((label) => !label.ignored));
  const pairs = new Map<Found, Label>();
  for (const detection of found.toSorted((a, b) => b.score - a.score)) {
    const fit = (label: Label) => overlap(label.box, detection.box);
    const [best] = [...free]
      .filter((label) => fit(label) >= MATCHING_OVERLAP)
      .sort((a, b) => fit(b) - fit(a));
    if (best) {
      free.delete(best);
      pairs.set(detection, best);
    }
  }
  return pairs;
}

/** One class's AP at an overlap of 0.5, by COCO's method. */
export class AveragePrecision {
  labelled = 0;
  readonly #outcomes: { score: number; right: boolean }[] = [];

  addPicture(found: Scored[], labels: Label[]): void {
    const best = found.toSorted((a, b) => b.score - a.score).slice(0, MAX_DETECTIONS);
    const pairs = matchLabels(best, labels);
    const regions = labels.filter((label) => label.ignored);
    this.labelled += labels.length - regions.length;
    for (const detection of best) {
      const right = pairs.has(detection);
      if (right || regions.every(({ box }) => shareInside(detection.box, box) < MATCHING_OVERLAP)) {
        this.#outcomes.push({ score: detection.score, right });
      }
    }
  }

  /** From 0 to 1, or null if nothing was labelled. */
  get value(): number | null {
    if (this.labelled === 0) {
      return null;
    }
    const bestAtRecall = new Array<number>(RECALL_STEPS + 1).fill(0);
    let hits = 0;
    for (const [rank, { right }] of this.#outcomes.sort((a, b) => b.score - a.score).entries()) {
      hits += Number(right);
      const step = Math.floor((hits * RECALL_STEPS) / this.labelled);
      bestAtRecall[step] = Math.max(bestAtRecall[step] ?? 0, hits / (rank + 1));
    }
    const envelope = bestAtRecall.map((_, step) => Math.max(...bestAtRecall.slice(step)));
    return envelope.reduce((sum, precision) => sum + precision) / envelope.length;
  }
}
