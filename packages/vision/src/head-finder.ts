import {
  type Box,
  type Frame,
  longSide,
  PERSON_SCORE,
  SEARCH_SIDES,
  type Sighting,
} from '@banksman/domain';
import { type Reading, readGear } from './gear-judge.ts';
import type { Network } from './network.ts';
import { findInVideo } from './people-finder.ts';

/** In a frame of 1920 px, anyone too small to find at this scale has a face of a few pixels. */
const FINEST_SIDE = 960;
// A missed head shows a face, and a false one only smudges the picture, so little evidence will do.
// A large one hides much, though, and a real one of that size is easy to find: it needs more.
const SCORE = { any: 0.12, upright: 0.3, sure: 0.45 };
const SMALL_SHARE = 0.06;
const MAX_UPRIGHT_WIDTH = 1.25;
const MIN_FIT = 0.6;
const HEAD_CHANCE = { possible: 0.3, sure: 0.8 };
const MARGIN = 0.3;

function grown([x, y, width, height]: Box): Box {
  const margin = MARGIN * Math.max(width, height);
  return [x - margin, y - margin, width + 2 * margin, height + 2 * margin];
}

/** Where a head is on anyone who stands, or who is cut off below. */
function topOf([x, y, width, height]: Box): Box {
  const side = Math.min(height, Math.max(0.2 * height, 0.6 * width));
  const across = Math.max(0.8 * width, 0.24 * height);
  return [x + (width - across) / 2, y - 0.15 * side, across, 1.15 * side];
}

function headsOf(
  { box, score, fit, parts, chances: { helmet } }: Reading,
  frame: Frame,
): Sighting[] {
  const isSmall = ([, , width, height]: Box) =>
    Math.max(width, height) <= SMALL_SHARE * longSide(frame);
  const seen = helmet.worn + helmet.missing;
  const isSure = score >= SCORE.sure;
  const isLikely =
    box[2] < MAX_UPRIGHT_WIDTH * box[3] && (score >= SCORE.upright || fit >= MIN_FIT);
  const isFound = isSure || isLikely || (isSmall(parts.helmet) && seen >= HEAD_CHANCE.possible);
  const isGuessed = isSmall(topOf(box)) || (isSure && seen < HEAD_CHANCE.sure);
  const judged = score >= PERSON_SCORE && { head: parts.helmet, chances: { helmet } };
  return [
    ...(isFound ? [{ box: grown(parts.helmet), score, ...judged }] : []),
    ...(isGuessed ? [{ box: topOf(box), score }] : []),
  ];
}

/** Wherever a face may be. Where a head is clear, it is given too, with the chances of a helmet. */
export async function findHeads(people: Network, gear: Network, frame: Frame): Promise<Sighting[]> {
  const side = Math.min(FINEST_SIDE, Math.max(SEARCH_SIDES[0], longSide(frame)));
  const found = (await findInVideo(people, frame, side)).filter(({ score }) => score >= SCORE.any);
  return (await readGear(gear, frame, found)).flatMap((reading) => headsOf(reading, frame));
}
