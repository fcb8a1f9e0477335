import { verdictOf } from '@banksman/domain';
import { type Example, learn, uniformChances } from './lesson.ts';

const FOLDS = 10;

/**
 * The share of examples that get the right verdict when learnt without them, with the two sides
 * weighing the same. Crops of one origin are nearly one picture, so they are held out together.
 * Null if a side has a single origin, which leaves nothing to test it on.
 */
export function crossValidate(examples: Example[]): number | null {
  const sides = [true, false].map((side) => examples.filter(({ isOurs }) => isOurs === side));
  const originsOf = (some: Example[]) => [...new Set(some.map(({ origin }) => origin))];
  if (sides.some((side) => originsOf(side).length < 2)) {
    return null;
  }
  const origins = originsOf(sides.flat());
  const folds = Array.from({ length: Math.min(FOLDS, origins.length) }, (_, fold) =>
    examples.filter(({ origin }) => origins.indexOf(origin) % FOLDS === fold),
  );
  const right = new Set(
    folds.flatMap((heldOut) => {
      const rest = examples.filter((example) => !heldOut.includes(example));
      const lesson = learn('', rest);
      return heldOut.filter(({ embedding, isOurs }) => {
        const chances = uniformChances(lesson, { embedder: '', embedding });
        return chances && verdictOf('uniform', chances) === (isOurs ? 'worn' : 'missing');
      });
    }),
  );
  const shares = sides.map((side) => side.filter((one) => right.has(one)).length / side.length);
  return shares.reduce((sum, share) => sum + share) / sides.length;
}
