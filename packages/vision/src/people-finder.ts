import {
  FAINT_PERSON_SCORE,
  type Frame,
  longSide,
  overlap,
  SEARCH_SIDES,
  type Sighting,
} from '@banksman/domain';
import { boxAt, integers, type Network } from './network.ts';

const MAX_PEOPLE = 300;
const MIN_SIDE_PIXELS = 2;
const SAME_PERSON_OVERLAP = 0.55;

/** One run of the network, with the frame's longer side scaled to `side` pixels. */
interface Pass {
  side: number;
  /** The heights of the people that this pass is trusted with, as shares of the longer side. */
  heights: [least: number, most: number];
}

const [USUAL_SIDE] = SEARCH_SIDES;
/** The network knows people up to about 300 px tall, so taller ones need a smaller picture. */
const VIDEO_PASSES: Pass[] = [
  { side: USUAL_SIDE, heights: [0, 0.45] },
  { side: 256, heights: [0.3, 1] },
];
const PHOTO_PASSES: Pass[] = [
  { side: USUAL_SIDE, heights: [0, 0.35] },
  { side: 352, heights: [0.2, 0.7] },
  { side: 224, heights: [0.5, 1] },
];
const FAR_PHOTO_SIDES = [1280, 2560, 4096];
/** In the searched picture's pixels. Anyone taller is found by a coarser pass. */
const FAR_HEIGHT = 120;

function farPass(side: number): Pass {
  return { side, heights: [0, FAR_HEIGHT / side] };
}

async function search(network: Network, frame: Frame, side?: number): Promise<Sighting[]> {
  const scaled = (length: number) =>
    Math.max(1, Math.round((length * (side ?? 0)) / longSide(frame)));
  const size = integers([scaled(frame.height), scaled(frame.width)]);
  const output = await network.run(frame, side ? { size } : {});
  return Array.from(output('scores'), (score, row) => ({
    box: boxAt(output('boxes'), row),
    score,
  })).filter(({ box: [, , width, height] }) => Math.min(width, height) >= MIN_SIDE_PIXELS);
}

async function runPasses(network: Network, frame: Frame, passes: Pass[]): Promise<Sighting[]> {
  const found: Sighting[][] = [];
  for (const { side, heights } of passes) {
    const [least, most] = [heights[0] * longSide(frame), heights[1] * longSide(frame)];
    const sightings = await search(network, frame, side);
    found.push(sightings.filter(({ box }) => box[3] >= least && box[3] <= most));
  }
  return found.flat();
}

/** One box for each person, by falling score. */
function merged(found: Sighting[]): Sighting[] {
  const people: Sighting[] = [];
  for (const sighting of found.sort((a, b) => b.score - a.score)) {
    const isNew = ({ box }: Sighting) => overlap(box, sighting.box) <= SAME_PERSON_OVERLAP;
    if (people.length < MAX_PEOPLE && people.every(isNew)) {
      people.push(sighting);
    }
  }
  return people;
}

/** The paper size has no `size` input: it looks once, at a scale of its own. */
function hasOneScale(network: Network): boolean {
  return !network.has('size');
}

export async function findInVideo(network: Network, frame: Frame, side: number, minScore: number) {
  const passes = side > USUAL_SIDE ? [...VIDEO_PASSES, farPass(side)] : VIDEO_PASSES;
  const found = await (hasOneScale(network)
    ? search(network, frame)
    : runPasses(network, frame, passes));
  return merged(found.filter(({ score }) => score >= minScore));
}

/** Searches finer and finer, while the photo has the pixels and may hold someone farther off. */
export async function findInPhoto(network: Network, frame: Frame): Promise<Sighting[]> {
  if (hasOneScale(network)) {
    return merged(await search(network, frame));
  }
  let found = await runPasses(network, frame, PHOTO_PASSES);
  let searched: number = USUAL_SIDE;
  for (const side of FAR_PHOTO_SIDES.map((most) => Math.min(most, longSide(frame)))) {
    const heights = found
      .filter(({ score }) => score >= FAINT_PERSON_SCORE)
      .map(({ box }) => (box[3] * searched) / longSide(frame));
    const allAreNear = heights.length > 0 && Math.min(...heights) > FAR_HEIGHT / 2;
    if (side < 1.4 * searched || (allAreNear && searched > USUAL_SIDE)) {
      break;
    }
    found = found.concat(await runPasses(network, frame, [farPass(side)]));
    searched = side;
  }
  return merged(found);
}
