import { type Box, boxBetween, overlap, type Sighting } from '@banksman/domain';

const MAX_PEOPLE = 300;
const SAME_PERSON_OVERLAP = 0.52;
/** Heights in the searched picture's pixels: trust rises over the first range, and falls over the second. */
const RISING_HEIGHTS = [25, 80] as const;
const FALLING_HEIGHTS = [200, 330] as const;
/** A person's score is the passes' mean, but this much of it is the best pass's alone. */
const BEST_SHARE = 0.3;
const MIN_TRUST_FOR_BEST = 0.3;

/** What the network found with the frame scaled by `zoom`. */
export interface Pass {
  zoom: number;
  found: Sighting[];
}

function ramp(value: number, [from, to]: readonly [number, number]): number {
  return Math.min(1, Math.max(0, Math.log(value / from) / Math.log(to / from)));
}

/** How far each pass is believed about a box. Nothing finer helps the finest, nor coarser the coarsest. */
function trustsIn(passes: Pass[]): (box: Box) => number[] {
  const zooms = passes.map(({ zoom }) => zoom);
  const [coarsest, finest] = [Math.min(...zooms), Math.max(...zooms)];
  return (box) =>
    zooms.map((zoom) => {
      const tallEnough = zoom === finest ? 1 : ramp(box[3] * zoom, RISING_HEIGHTS);
      return tallEnough * (zoom === coarsest ? 1 : 1 - ramp(box[3] * zoom, FALLING_HEIGHTS));
    });
}

/** One box for each person, by falling score, from all the passes that could have seen them. */
export function mergePasses(passes: Pass[]): Sighting[] {
  const trustsOf = trustsIn(passes);
  const votes = passes
    .flatMap(({ found }, pass) =>
      found.map((one) => ({ ...one, pass, weight: one.score * (trustsOf(one.box)[pass] ?? 0) })),
    )
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight);
  const people: { first: Box; box: Box; weight: number; scores: number[] }[] = [];
  for (const { box, score, pass, weight } of votes) {
    let person = people.find(({ first }) => overlap(first, box) > SAME_PERSON_OVERLAP);
    if (!person && people.length < MAX_PEOPLE) {
      person = { first: box, box, weight: 0, scores: passes.map(() => 0) };
      people.push(person);
    }
    if (person) {
      person.weight += weight ** 2;
      person.box = boxBetween(person.box, box, weight ** 2 / person.weight);
      person.scores[pass] = Math.max(person.scores[pass] ?? 0, score);
    }
  }
  return people
    .map(({ first, box, scores }) => {
      const trusts = trustsOf(first);
      const total = (values: number[]) => values.reduce((sum, value) => sum + value);
      const mean = total(trusts.map((trust, pass) => trust * (scores[pass] ?? 0))) / total(trusts);
      const best = Math.max(
        mean,
        ...scores.filter((_, pass) => (trusts[pass] ?? 0) > MIN_TRUST_FOR_BEST),
      );
      return { box, score: mean + BEST_SHARE * (best - mean) };
    })
    .sort((a, b) => b.score - a.score);
}
