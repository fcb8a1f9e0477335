import type { Box, Item } from '@banksman/domain';
import type { LabelledPicture } from '../sets/labelled-set.ts';
import { isIgnored, matchLabels } from './matching.ts';
import { type Case, type Found, isCounted, MIN_COUNTED_HEIGHT, peopleIn } from './verdict-table.ts';

export interface Mistake {
  kind: string;
  path: string;
  box: Box;
  /** Orders mistakes of one kind: how sure the models were, or how large a missed person is. */
  gravity: number;
  note: string;
}

const KINDS: Record<Item, Record<Case['truth'], string>> = {
  helmet: { missing: 'Bare heads passed as helmets', worn: 'Helmets flagged' },
  vest: { missing: 'Missing vests passed', worn: 'Vests flagged' },
  workwear: { missing: 'Street clothes passed', worn: 'Work clothes flagged' },
  armband: { missing: 'Armbands seen on bare arms', worn: 'Armbands missed' },
};
const NOT_FOUND = 'People not found';
const NOBODY = 'Boxes that match nobody';
export const MISTAKE_KINDS = [...Object.values(KINDS).flatMap(Object.values), NOT_FOUND, NOBODY];

export function mistakesIn(
  { path, labels }: LabelledPicture,
  found: Found[],
  cases: Case[],
): Mistake[] {
  const scored = (kind: string, box: Box, score: number) => {
    return { kind, path, box, gravity: score, note: `score ${score.toFixed(2)}` };
  };
  const wrong = cases.filter(isCounted).flatMap(({ item, truth, found }) => {
    const verdict = found?.verdicts[item];
    const isWrong = found && verdict && verdict !== 'unknown' && verdict !== truth;
    return isWrong ? scored(KINDS[item][truth], found.box, found.chances[item][verdict]) : [];
  });
  const people = peopleIn(labels);
  const pairs = matchLabels(found, people);
  const matched = new Set(pairs.values());
  const missed = people
    .filter((person) => !matched.has(person) && person.box[3] >= MIN_COUNTED_HEIGHT)
    .map(({ box }) => ({
      kind: NOT_FOUND,
      path,
      box,
      gravity: box[3],
      note: `${Math.round(box[3])} px`,
    }));
  const invented = found
    .filter((one) => !pairs.has(one) && !isIgnored(one.box, labels))
    .map(({ box, score }) => scored(NOBODY, box, score));
  return [...wrong, ...missed, ...invented];
}
