import { byItem, ITEMS, type Item, type Verdict } from '@banksman/domain';
import type { JudgedPerson } from '@banksman/vision';
import type { Label } from '../sets/labelled-set.ts';
import { matchLabels } from './matching.ts';
import { type Truth, truthsOf } from './truths.ts';

export const MIN_COUNTED_HEIGHT = 64;

export type Found = Pick<JudgedPerson, 'box' | 'score' | 'verdicts' | 'chances'>;
export type Outcomes = Record<Verdict | 'notFound', number>;

/** One labelled item on one labelled person, and whom the models found in their place. */
export interface Case {
  person: Label;
  item: Item;
  truth: Truth;
  found: Found | undefined;
}

export function peopleIn(labels: Label[]): Label[] {
  return labels.filter(({ name, ignored }) => name === 'person' && !ignored);
}

export function casesOf(found: Found[], labels: Label[]): Case[] {
  const people = peopleIn(labels);
  const foundAs = new Map([...matchLabels(found, people)].map(([one, person]) => [person, one]));
  return ITEMS.flatMap((item) =>
    [...truthsOf(people, labels, item)].map(([person, truth]) => ({
      person,
      item,
      truth,
      found: foundAs.get(person),
    })),
  );
}

export function isCounted({ person }: Case): boolean {
  return person.box[3] >= MIN_COUNTED_HEIGHT;
}

export function totalOf(outcomes: Outcomes): number {
  return Object.values(outcomes).reduce((sum, count) => sum + count);
}

function shareOf(outcomes: Outcomes, verdict: Verdict): number | null {
  return totalOf(outcomes) > 0 ? outcomes[verdict] / totalOf(outcomes) : null;
}

export type VerdictTable = ReturnType<typeof verdictTable>;

/** For each item and each labelled state, what the models said of the people in that state. */
export function verdictTable(cases: Case[]) {
  const none = (): Outcomes => ({ worn: 0, missing: 0, unknown: 0, notFound: 0 });
  const counts = byItem(() => ({ worn: none(), missing: none() }));
  for (const { item, truth, found } of cases) {
    counts[item][truth][found?.verdicts[item] ?? 'notFound'] += 1;
  }
  return byItem((item) => ({
    caught: shareOf(counts[item].missing, 'missing'),
    passed: shareOf(counts[item].missing, 'worn'),
    flagged: shareOf(counts[item].worn, 'missing'),
    labelled: counts[item],
  }));
}

const SCORE_BANDS = [0.5, 0.7, 0.9, 0.99];

/**
 * How often the likelier of worn and missing was right, by how likely it was said to be. Worn and
 * missing people weigh the same in total, as the scores assume; a set with one kind has no rows.
 */
export function calibration(cases: Case[]) {
  return ITEMS.flatMap((item) => {
    const calls = cases.flatMap(({ item: about, truth, found }) => {
      const { worn = 0, missing = 0 } = (about === item && found?.chances[item]) || {};
      const score = Math.max(worn, missing) / (worn + missing);
      const right = worn > missing === (truth === 'worn');
      return worn + missing >= 0.5 ? { truth, score, right } : [];
    });
    const worn = calls.filter(({ truth }) => truth === 'worn').length;
    const totals = { worn, missing: calls.length - worn };
    return SCORE_BANDS.flatMap((from, band) => {
      const within = calls.filter(
        ({ score }) => score >= from && score < (SCORE_BANDS[band + 1] ?? 2),
      );
      const total = (value: (call: (typeof calls)[number]) => number) =>
        within.reduce((sum, call) => sum + value(call) / totals[call.truth], 0);
      const weight = total(() => 1);
      const score = total((call) => call.score) / weight;
      const right = total((call) => Number(call.right)) / weight;
      const isKnown = within.length > 0 && totals.worn > 0 && totals.missing > 0;
      return isKnown ? { item, from, people: within.length, score, right } : [];
    });
  });
}
