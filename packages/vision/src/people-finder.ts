import {
  FAINT_PERSON_SCORE,
  type Frame,
  longSide,
  mirrorOf,
  SEARCH_SIDES,
  type Sighting,
} from '@banksman/domain';
import { boxAt, integers, type Network } from './network.ts';
import { mergePasses, type Pass } from './pass-merging.ts';

const MIN_SIDE_PIXELS = 2;
const MIN_SCORE = 0.06;

// Each pass scales the frame's longer side to one of these. The network knows people up to about
// 300 px tall, so taller ones need a smaller picture.
const VIDEO_SIDES = [256, SEARCH_SIDES[0]];
const PHOTO_SIDES = { straight: [224, 352, 640], mirrored: [288, 480, 800] };
const FAR_PHOTO_SIDES = [1280, 2560, 4096];
/** In the searched picture's pixels. Someone shorter suggests that others are too short to find. */
const FAR_HEIGHT = 60;
const MIN_GAIN = 1.4;
/** Mirroring a larger frame costs more than it gains. */
const MAX_MIRRORED_PIXELS = 4e6;

async function search(network: Network, frame: Frame, side: number): Promise<Pass> {
  const zoom = side / longSide(frame);
  const size = [frame.height, frame.width].map((length) => Math.max(1, Math.round(length * zoom)));
  const output = await network.run(frame, network.has('size') ? { size: integers(size) } : {});
  const found = Array.from(output('scores'), (score, row) => ({
    box: boxAt(output('boxes'), row),
    score,
  }));
  const isUsable = ({ box, score }: Sighting) =>
    score >= MIN_SCORE && Math.min(box[2], box[3]) >= MIN_SIDE_PIXELS;
  return { zoom, found: found.filter(isUsable) };
}

/** The paper size has no `size` input: it looks once, at a scale of its own. */
async function searchAt(network: Network, frame: Frame, sides: number[]): Promise<Pass[]> {
  const passes: Pass[] = [];
  for (const side of network.has('size') ? sides : sides.slice(0, 1)) {
    passes.push(await search(network, frame, side));
  }
  return passes;
}

/** The network errs differently on a mirror image, so such passes cancel more of its errors. */
async function searchMirrored(network: Network, frame: Frame, sides: number[]): Promise<Pass[]> {
  if (frame.width * frame.height > MAX_MIRRORED_PIXELS) {
    return searchAt(network, frame, sides);
  }
  const passes = await searchAt(network, mirrorOf(frame), sides);
  for (const { box } of passes.flatMap(({ found }) => found)) {
    box[0] = Math.max(0, frame.width - box[0] - box[2]);
  }
  return passes;
}

export async function findInVideo(
  network: Network,
  frame: Frame,
  side: number,
): Promise<Sighting[]> {
  return mergePasses(await searchAt(network, frame, [...new Set([...VIDEO_SIDES, side])]));
}

/** Searches finer and finer, while the photo has the pixels and may hold someone farther off. */
export async function findInPhoto(network: Network, frame: Frame): Promise<Sighting[]> {
  const passes = await searchAt(network, frame, PHOTO_SIDES.straight);
  if (!network.has('size')) {
    return mergePasses(passes);
  }
  passes.push(...(await searchMirrored(network, frame, PHOTO_SIDES.mirrored)));
  for (const [index, most] of FAR_PHOTO_SIDES.entries()) {
    const zoom = Math.max(...passes.map((pass) => pass.zoom));
    const side = Math.min(most, longSide(frame));
    const people = mergePasses(passes).filter(({ score }) => score >= FAINT_PERSON_SCORE);
    const allAreNear = people.length > 0 && people.every(({ box }) => box[3] * zoom > FAR_HEIGHT);
    if (side < MIN_GAIN * zoom * longSide(frame) || (allAreNear && index > 0)) {
      break;
    }
    passes.push(await search(network, frame, side));
  }
  return mergePasses(passes);
}
