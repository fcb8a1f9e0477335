import {
  byItem,
  centreOf,
  JUDGED_ITEMS,
  type JudgedItem,
  type Sighting,
  shareInside,
  type Verdict,
} from '@banksman/domain';
import { matchLabels } from './average-precision.ts';
import type { Label } from './coco.ts';

export const MIN_COUNTED_HEIGHT = 64;
/** Where an item's top edge is expected, as a share of its wearer's height, and how far off it may be. */
const HEIGHT_ON_PERSON = { helmet: 0, vest: 0.2 };
const MAX_DROP = 0.25;
const MIN_INSIDE = 0.6;

type Truth = 'worn' | 'missing';
export type Outcomes = Record<Verdict | 'notFound', number>;

/** Whose each head or chest box is. A person's own attribute, where there is one, comes first. */
function truthsOf(people: Label[], labels: Label[], item: JudgedItem): Map<Label, Truth> {
  const parts = labels.filter(
    ({ name, ignored }) => !ignored && (name === item || name === `no_${item}`),
  );
  const candidates = people.flatMap((person) =>
    parts.flatMap((part) => {
      const [, top, width, height] = person.box;
      const inside = shareInside(part.box, person.box);
      const drop = Math.abs((part.box[1] - top) / height - HEIGHT_ON_PERSON[item]);
      const aside = Math.abs(centreOf(part.box)[0] - centreOf(person.box)[0]) / width;
      return inside > MIN_INSIDE && drop < MAX_DROP
        ? { person, part, cost: 3 * drop + aside - inside }
        : [];
    }),
  );
  const truths = new Map<Label, Truth>();
  const taken = new Set<Label>();
  for (const { person, part } of candidates.sort((a, b) => a.cost - b.cost)) {
    if (!truths.has(person) && !taken.has(part)) {
      truths.set(person, part.name === item ? 'worn' : 'missing');
      taken.add(part);
    }
  }
  for (const person of people) {
    const stated = person.attributes[item];
    if (stated === 'worn' || stated === 'missing') {
      truths.set(person, stated);
    } else if (stated === 'unknown') {
      truths.delete(person);
    }
  }
  return truths;
}

function noOutcomes(): Outcomes {
  return { worn: 0, missing: 0, unknown: 0, notFound: 0 };
}

/** For each item and each labelled state, what the models said of the people in that state. */
export class VerdictTable {
  readonly counts = byItem(() => ({ worn: noOutcomes(), missing: noOutcomes() }));

  addPicture(found: Required<Sighting>[], labels: Label[]): void {
    const people = labels.filter(({ name, ignored }) => name === 'person' && !ignored);
    const pairs = [...matchLabels(found, people)];
    const verdictsOf = new Map(pairs.map(([{ verdicts }, person]) => [person, verdicts]));
    for (const item of JUDGED_ITEMS) {
      for (const [person, truth] of truthsOf(people, labels, item)) {
        if (person.box[3] >= MIN_COUNTED_HEIGHT) {
          this.counts[item][truth][verdictsOf.get(person)?.[item] ?? 'notFound'] += 1;
        }
      }
    }
  }
}

export function totalOf(outcomes: Outcomes): number {
  return Object.values(outcomes).reduce((sum, count) => sum + count);
}

/** The share of these people whose item was called missing, or null if there are none. */
export function shareCalledMissing(outcomes: Outcomes): number | null {
  return totalOf(outcomes) > 0 ? outcomes.missing / totalOf(outcomes) : null;
}
