import { areaOf, type Box } from '@banksman/domain';
import type { Label } from '../sets/labelled-set.ts';
import { isIgnored, MATCHING_OVERLAP, matchLabels, type Scored } from './matching.ts';

const MAX_DETECTIONS = 100;
/** Multiplied out as COCO does, so that a recall on a step falls on the same side of it. */
const RECALLS = Array.from({ length: 101 }, (_, step) => step * 0.01);
const OVERLAPS = Array.from({ length: 10 }, (_, step) => MATCHING_OVERLAP + step * 0.05);

type Areas = [least: number, most: number];
const ANY_AREA: Areas = [0, Number.POSITIVE_INFINITY];

/** Precision against recall, for one class at one overlap and in one range of sizes. */
class Curve {
  labelled = 0;
  readonly #overlap: number;
  readonly #areas: Areas;
  readonly #outcomes: { score: number; right: boolean }[] = [];

  constructor(overlap: number, areas: Areas) {
    this.#overlap = overlap;
    this.#areas = areas;
  }

  addPicture(found: Scored[], labels: Label[]): void {
    const [least, most] = this.#areas;
    const isInRange = ({ box }: { box: Box }) => areaOf(box) >= least && areaOf(box) <= most;
    const objects = labels.filter(({ ignored }) => !ignored);
    const hits = matchLabels(found, objects.filter(isInRange), this.#overlap);
    const rest = found.filter((detection) => !hits.has(detection));
    const others = matchLabels(
      rest,
      objects.filter((label) => !isInRange(label)),
      this.#overlap,
    );
    this.labelled += objects.filter(isInRange).length;
    for (const detection of found) {
      const right = hits.has(detection);
      const isExcused = () =>
        others.has(detection) ||
        !isInRange(detection) ||
        isIgnored(detection.box, labels, this.#overlap);
      if (right || !isExcused()) {
        this.#outcomes.push({ score: detection.score, right });
      }
    }
  }

  /** The best precision at or beyond each of 101 recalls. */
  get precisions(): number[] {
    const best = RECALLS.map(() => 0);
    let hits = 0;
    for (const [rank, { right }] of this.#outcomes.sort((a, b) => b.score - a.score).entries()) {
      if (right) {
        hits += 1;
        const step = RECALLS.findLastIndex((recall) => recall <= hits / this.labelled);
        best[step] = Math.max(best[step] ?? 0, hits / (rank + 1));
      }
    }
    return best.map((_, step) => Math.max(...best.slice(step)));
  }
}

/** From 0 to 1, or null if nothing was labelled. */
function meanPrecision(...curves: Curve[]): number | null {
  const precisions = curves.flatMap((curve) => (curve.labelled > 0 ? curve.precisions : []));
  return precisions.length > 0
    ? precisions.reduce((sum, one) => sum + one) / precisions.length
    : null;
}

export type ClassScores = ReturnType<AveragePrecision['scores']>;

/** One class's AP, by COCO's method. */
export class AveragePrecision {
  readonly #loosest = new Curve(MATCHING_OVERLAP, ANY_AREA);
  readonly #stricter = OVERLAPS.slice(1).map((overlap) => new Curve(overlap, ANY_AREA));
  readonly #small = new Curve(MATCHING_OVERLAP, [0, 32 ** 2]);
  readonly #medium = new Curve(MATCHING_OVERLAP, [32 ** 2, 96 ** 2]);
  readonly #large = new Curve(MATCHING_OVERLAP, [96 ** 2, ANY_AREA[1]]);

  addPicture(found: Scored[], labels: Label[]): void {
    const best = found.toSorted((a, b) => b.score - a.score).slice(0, MAX_DETECTIONS);
    for (const curve of [
      this.#loosest,
      ...this.#stricter,
      this.#small,
      this.#medium,
      this.#large,
    ]) {
      curve.addPicture(best, labels);
    }
  }

  scores() {
    return {
      labelled: this.#loosest.labelled,
      ap50: meanPrecision(this.#loosest),
      ap: meanPrecision(this.#loosest, ...this.#stricter),
      small: meanPrecision(this.#small),
      medium: meanPrecision(this.#medium),
      large: meanPrecision(this.#large),
      precisions: this.#loosest.precisions,
    };
  }
}
