import { type Frame, longSide, overlap, type Sighting } from '@banksman/domain';
import { boxAt, integers, type Network } from './network.ts';

const MAX_PEOPLE = 200;
const MIN_SIDE_PIXELS = 2;
const SAME_PERSON_OVERLAP = 0.55;

/** One run of the network, with the frame's longer side scaled to `side` pixels. */
export interface Pass {
  side: number;
  /** The heights of the people that this pass is trusted with, as shares of the longer side. */
  heights: [least: number, most: number];
}

async function runPass(network: Network, frame: Frame, pass: Pass): Promise<Sighting[]> {
  const zoom = pass.side / longSide(frame);
  const size = [frame.height, frame.width].map((side) => Math.max(1, Math.round(side * zoom)));
  const output = await network.run(frame, { size: integers(size) });
  const sightings = Array.from(output('scores'), (score, row) => ({
    box: boxAt(output('boxes'), row),
    score,
  }));
  const [least, most] = pass.heights;
  return sightings.filter(({ box: [, , width, height] }) => {
    const share = height / longSide(frame);
    return Math.min(width, height) >= MIN_SIDE_PIXELS && share >= least && share <= most;
  });
}

/** Runs the pedestrian SSD at each scale, and returns people by falling score. */
export async function findPeople(
  network: Network,
  frame: Frame,
  passes: Pass[],
  minScore: number,
): Promise<Sighting[]> {
  const found: Sighting[] = [];
  for (const pass of passes) {
    found.push(...(await runPass(network, frame, pass)).filter(({ score }) => score >= minScore));
  }
  const people: Sighting[] = [];
  for (const sighting of found.sort((a, b) => b.score - a.score)) {
    const isNew = ({ box }: Sighting) => overlap(box, sighting.box) <= SAME_PERSON_OVERLAP;
    if (people.length < MAX_PEOPLE && people.every(isNew)) {
      people.push(sighting);
    }
  }
  return people;
}
