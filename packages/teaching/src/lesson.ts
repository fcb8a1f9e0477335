import { type Garment, type Lesson, MIN_EXAMPLES } from '@banksman/domain';
import { CholeskyDecomposition, Matrix } from 'ml-matrix';

/** How fast two garments stop counting as alike, as the cosine between them falls. */
const SHARPNESS = 1;
/** How much a mark may be doubted. */
const RIDGE = 0.3;
/** The score of clothes unlike any that were marked: they are not the uniform. */
const STRANGER_SCORE = -1;
/** Turns a score into log-odds. */
const SCORE_GAIN = 10;

export interface Example {
  embedding: number[];
  isOurs: boolean;
  /** The track or photo that it is from. */
  origin: string;
}

function likeness(a: number[], b: number[]): number {
  let cosine = 0;
  for (let index = 0; index < a.length; index++) {
    cosine += (a[index] ?? 0) * (b[index] ?? 0);
  }
  return Math.exp(SHARPNESS * (cosine - 1));
}

export function isEnough(examples: Pick<Example, 'isOurs'>[]): boolean {
  const ours = examples.filter(({ isOurs }) => isOurs).length;
  return Math.min(ours, examples.length - ours) >= MIN_EXAMPLES;
}

/**
 * Kernel ridge regression toward 1 for the uniform and -1 for the rest. It needs no tuning, has one
 * answer, and lets a uniform have several looks, such as front and back.
 */
export function learn(embedder: string, examples: Example[]): Lesson {
  const embeddings = examples.map(({ embedding }) => embedding);
  const kernel = new Matrix(embeddings.map((a) => embeddings.map((b) => likeness(a, b))));
  const wanted = examples.map(({ isOurs }) => (isOurs ? 1 : -1) - STRANGER_SCORE);
  const weights = new CholeskyDecomposition(kernel.add(Matrix.eye(examples.length).mul(RIDGE)))
    .solve(Matrix.columnVector(wanted))
    .to1DArray();
  return { embedder, embeddings, weights };
}

/** The chance that a garment is the uniform. Nothing, if another model made its embedding. */
export function chanceOf(lesson: Lesson, { embedder, embedding }: Garment): number | undefined {
  if (embedder !== lesson.embedder) {
    return undefined;
  }
  const score = lesson.embeddings.reduce(
    (sum, known, index) => sum + (lesson.weights[index] ?? 0) * likeness(known, embedding),
    STRANGER_SCORE,
  );
  return 1 / (1 + Math.exp(-SCORE_GAIN * score));
}

/** As an item's chances, for a garment that is in view with the chance `seen`. */
export function uniformChances(lesson: Lesson, garment: Garment | undefined, seen = 1) {
  const chance = garment && chanceOf(lesson, garment);
  return chance === undefined ? undefined : { worn: seen * chance, missing: seen * (1 - chance) };
}
