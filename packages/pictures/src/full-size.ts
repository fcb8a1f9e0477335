import {
  type Analyse,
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
    if (longSide(frame) <= MAX_SEARCH_SIDE || 'judge' in question) {
      return analyse(frame, question);
    }
    const small = await shrink(frame, MAX_SEARCH_SIDE);
    const growth = longSide(frame) / longSide(small);
    const settled = question.settled.map((box) => scaleBox(box, 1 / growth));
    const people = (await analyse(small, { ...question, settled })).map((person) => ({
      ...person,
      box: scaleBox(person.box, growth),
    }));
    const far = people.filter(({ box, chances }) => chances && box[3] < AMPLE_HEIGHT * growth);
    for (const group of inGroups(far, PEOPLE_PER_STRIP)) {
      const { strip, boxes } = stripOf(
        frame,
        group.map(({ box }) => box),
      );
      const judge = boxes.map((box, index) => ({ box, score: group[index]?.score ?? 0 }));
      const judged = await analyse(strip, { judge });
      for (const [index, person] of group.entries()) {
        person.chances = judged[index]?.chances;
      }
    }
    return people;
  };
}
