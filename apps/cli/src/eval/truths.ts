import { centreOf, type Item, labelsOf, shareInside } from '@banksman/domain';
import type { Label } from '../sets/labelled-set.ts';

/** Where an item's top edge is expected, as a share of its wearer's height, and how far off it may be. */
const HEIGHT_ON_PERSON = { helmet: 0, vest: 0.2, workwear: 0.2, armband: 0.3 };
const MAX_DROP = 0.25;
const MIN_INSIDE = 0.6;

export type Truth = 'worn' | 'missing';

/** Whose each item's box is. A person's own attribute, where there is one, comes first. */
export function truthsOf(people: Label[], labels: Label[], item: Item): Map<Label, Truth> {
  const parts = labels.filter(({ name, ignored }) => !ignored && labelsOf([item]).includes(name));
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
