import {
  type Box,
  byItem,
  type Chances,
  type Frame,
  GEAR,
  type Item,
  type Sighting,
  SURE_PERSON_SCORE,
  UNSEEN,
  verdictOf,
} from '@banksman/domain';
import { readCrops } from './crop-reader.ts';
import { hasColour, isLegible } from './legibility.ts';
import type { Network } from './network.ts';

/** A head this near the picture's top, in its own heights, may have its helmet out of view. */
const CUT_OFF_HEADS = 0.05;

/** What the networks make of one box. An item that none has looked at is unseen. */
export interface Reading extends Sighting {
  chances: Record<Item, Chances>;
  /** The head, the chest, the garment and the armband. */
  parts: Record<Item, Box>;
  /** The chance that the box is one whole person's. */
  fit: number;
}

export function unread({ box, score }: Sighting): Reading {
  return { box, score, chances: byItem(() => UNSEEN), parts: byItem(() => box), fit: 0 };
}

/** Runs the helmet and vest SSD on each person, and returns them in the same order. */
export async function readGear(network: Network, frame: Frame, people: Sighting[]) {
  const readings = people.map(unread);
  for (const [reading, { items, row }] of await readCrops(network, GEAR, frame, readings)) {
    reading.fit = row('fits')[0] ?? 0;
    for (const { item, chances, box } of items) {
      reading.chances[item] = chances;
      reading.parts[item] = box;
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
  return { ...chances, helmet, vest: inColour && !isDoubtful ? chances.vest : UNSEEN };
}

/** Leaves unseen whatever the picture cannot show. */
export function judge(frame: Frame, readings: Reading[]): Reading[] {
  const inColour =
    readings.length > 0 &&
    hasColour(
      frame,
      readings.map(({ box }) => box),
    );
  return readings.map((one) => ({ ...one, chances: believedChances(frame, one, inColour) }));
}
