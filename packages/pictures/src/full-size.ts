import {
  type Analyse,
  carried,
  inGroups,
  longSide,
  MAX_SEARCH_SIDE,
  scaleBox,
  stripOf,
} from '@banksman/domain';
import { shrink } from './codec.ts';

/** Someone this tall fills the gear network's crop, and gains nothing from more pixels. */
const AMPLE_HEIGHT = 160;
const PEOPLE_PER_STRIP = 24;

/**
 * Takes frames of any size. One that is too large to send is searched shrunk, and its far people
 * are then judged on their own pixels.
 */
export function atFullSize(analyse: Analyse): Analyse {
  return async (frame, question) => {
    if (longSide(frame) <= MAX_SEARCH_SIDE || !('searchSide' in question)) {
      return analyse(frame, question);
    }
    const small = await shrink(frame, MAX_SEARCH_SIDE);
    const growth = longSide(frame) / longSide(small);
    const settled = question.settled.map((box) => scaleBox(box, 1 / growth));
    const people = (await analyse(small, { ...question, settled })).map((person) => ({
      ...person,
      box: scaleBox(person.box, growth),
      head: person.head && scaleBox(person.head, growth),
    }));
    const far = people.filter(({ box, chances }) => chances && box[3] < AMPLE_HEIGHT * growth);
    const groups = [false, true].flatMap((clothes) => {
      const alike = far.filter(({ chances }) => Boolean(chances?.workwear) === clothes);
      return inGroups(alike, PEOPLE_PER_STRIP).map((group) => ({ clothes, group }));
    });
    for (const { clothes, group } of groups) {
      const { strip, boxes } = stripOf(
        frame,
        group.map(({ box }) => box),
      );
      const judge = boxes.map((box, index) => ({ box, score: group[index]?.score ?? 0 }));
      const judged = await analyse(strip, { judge, clothes });
      for (const [index, person] of group.entries()) {
        const { box, chances, head, garment } = judged[index] ?? person;
        Object.assign(person, { chances, garment, head: head && carried(head, box, person.box) });
      }
    }
    return people;
  };
}
