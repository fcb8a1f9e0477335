import {
  type Box,
  FAINT_PERSON_SCORE,
  type Frame,
  longSide,
  overlap,
  PERSON_SCORE,
  type Sighting,
} from '@banksman/domain';
import { type JudgedPerson, judgeGear } from './gear-judge.ts';
import { Network, type Provider } from './network.ts';
import { findPeople, type Pass } from './people-finder.ts';

/** Photos are judged at up to this long a side. */
export const MAX_PHOTO_SIDE = 2560;

/** The network knows people up to about 300 px tall, so taller ones need a smaller picture. */
const VIDEO_PASSES: Pass[] = [
  { side: 640, heights: [0, 0.45] },
  { side: 256, heights: [0.3, 1] },
];
const PHOTO_PASSES: Pass[] = [
  { side: 640, heights: [0, 0.35] },
  { side: 352, heights: [0.2, 0.7] },
  { side: 224, heights: [0.5, 1] },
];
/** For the far people of a photo that has the pixels. */
const FAR_PASS: Pass = { side: 1280, heights: [0, 0.08] };

const SETTLED_OVERLAP = 0.5;

/** The two networks, and what is asked of them. Boxes are in the frame's pixels. */
export class Vision {
  readonly #people: Network;
  readonly #gear: Network;

  private constructor(people: Network, gear: Network) {
    this.#people = people;
    this.#gear = gear;
  }

  static async load(threads = 1): Promise<Vision> {
    const people = await Network.load('pedestrian-ssd', threads);
    return new Vision(people, await Network.load('gear-ssd', threads));
  }

  get provider(): Provider {
    return this.#people.provider;
  }

  /** Finds the people in a video's frame, and judges the clear ones who are not at a settled box. */
  readonly analyse = async (frame: Frame, settled: Box[]): Promise<Sighting[]> => {
    const people = await findPeople(this.#people, frame, VIDEO_PASSES, FAINT_PERSON_SCORE);
    const needsVerdict = ({ box, score }: Sighting) =>
      score >= PERSON_SCORE && settled.every((known) => overlap(known, box) < SETTLED_OVERLAP);
    const judged = await this.judge(frame, people.filter(needsVerdict));
    return [
      ...judged.map(({ box, score, verdicts }) => ({ box, score, verdicts })),
      ...people.filter((person) => !needsVerdict(person)),
    ];
  };

  findInPhoto(frame: Frame, minScore: number): Promise<Sighting[]> {
    const passes = longSide(frame) >= FAR_PASS.side ? [...PHOTO_PASSES, FAR_PASS] : PHOTO_PASSES;
    return findPeople(this.#people, frame, passes, minScore);
  }

  judge(frame: Frame, people: Sighting[]): Promise<JudgedPerson[]> {
    return judgeGear(this.#gear, frame, people);
  }
}
