import {
  type Box,
  byItem,
  type Chances,
  type Frame,
  inGroups,
  JUDGED_ITEMS,
  type JudgedItem,
  type Sighting,
  SURE_PERSON_SCORE,
  stripOf,
  type Verdicts,
  verdictOf,
} from '@banksman/domain';
import { hasColour, isLegible } from './legibility.ts';
import { boxAt, boxRows, type Network } from './network.ts';

/** A head this near the picture's top, in its own heights, may have its helmet out of view. */
const CUT_OFF_HEADS = 0.05;
const CROPS_PER_RUN = 16;
const UNSEEN: Chances = { worn: 0, missing: 0 };

/** What the helmet and vest SSD makes of one box, whether or not it is to be believed. */
export interface Reading extends Required<Sighting> {
  /** The head and the chest. */
  parts: Record<JudgedItem, Box>;
  /** The chance that the box is one whole person's. */
  fit: number;
}

export interface JudgedPerson extends Reading {
  verdicts: Verdicts;
}

export function unread(person: Sighting): Reading {
  return { ...person, chances: byItem(() => UNSEEN), parts: byItem(() => person.box), fit: 0 };
}

/** Runs the helmet and vest SSD on each person, and returns them in the same order. */
export async function readGear(network: Network, frame: Frame, people: Sighting[]) {
  const readings = people.map(unread);
  for (const group of inGroups(readings, CROPS_PER_RUN)) {
    const inFrame = group.map(({ box }) => box);
    const cutOut = stripOf(frame, inFrame);
    const isSmaller = cutOut.strip.pixels.length < frame.pixels.length;
    const { strip, boxes } = isSmaller ? cutOut : { strip: frame, boxes: inFrame };
    const output = await network.run(strip, { people: boxRows(boxes) });
    for (const [index, reading] of group.entries()) {
      const [left, top] = boxes[index] ?? reading.box;
      reading.fit = output('fits')[index] ?? 0;
      for (const [place, item] of JUDGED_ITEMS.entries()) {
        const row = index * JUDGED_ITEMS.length + place;
        const [worn = 0, missing = 0] = output('verdicts').subarray(row * 3);
        const [x, y, width, height] = boxAt(output('boxes'), row);
        reading.chances[item] = { worn, missing };
        reading.parts[item] = [x - left + reading.box[0], y - top + reading.box[1], width, height];
      }
    }
  }
  return readings;
}

function believedChances(frame: Frame, reading: Reading, inColour: boolean): Reading['chances'] {
  const { box, score, chances, parts } = reading;
  if (!isLegible(frame, box)) {
    return byItem(() => UNSEEN);
  }
  const isCutOff = parts.helmet[1] < CUT_OFF_HEADS * parts.helmet[3];
  const helmet =
    isCutOff && verdictOf('helmet', chances.helmet) !== 'worn' ? UNSEEN : chances.helmet;
  // A doubtful box with no head in it is often a pair of legs or a post, which has no vest either.
  const isDoubtful = score < SURE_PERSON_SCORE && verdictOf('helmet', helmet) === 'unknown';
  return { helmet, vest: inColour && !isDoubtful ? chances.vest : UNSEEN };
}

/** Gives verdicts, leaving `unknown` whatever the picture cannot show. */
export function judge(frame: Frame, readings: Reading[]): JudgedPerson[] {
  const inColour =
    readings.length > 0 &&
    hasColour(
      frame,
      readings.map(({ box }) => box),
    );
  return readings.map((reading) => {
    const chances = believedChances(frame, reading, inColour);
    return { ...reading, chances, verdicts: byItem((item) => verdictOf(item, chances[item])) };
  });
}
