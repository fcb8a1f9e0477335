import {
  type Analyse,
  FAINT_PERSON_SCORE,
  type Frame,
  overlap,
  PERSON_SCORE,
  type Sighting,
} from '@banksman/domain';
import { type JudgedPerson, judge, readGear, unread } from './gear-judge.ts';
import { openModel } from './model-check.ts';
import type { ModelFiles } from './model-store.ts';
import type { Network, Provider } from './network.ts';
import { findInPhoto, findInVideo } from './people-finder.ts';
import { reconsider } from './second-opinion.ts';

/** Photos are judged at up to this long a side, which holds 24 megapixels. */
export const MAX_PHOTO_SIDE = 6144;

const SETTLED_OVERLAP = 0.5;
/** In a photo, the gear network looks at every box from this score, and may raise it. */
const RECONSIDERED_SCORE = 0.18;

function asSighting({ box, score, chances }: JudgedPerson): Sighting {
  return { box, score, chances };
}

/** The two networks, and what is asked of them. Boxes are in the frame's pixels. */
export class Vision {
  readonly #people: Network;
  readonly #gear: Network;

  private constructor(people: Network, gear: Network) {
    this.#people = people;
    this.#gear = gear;
  }

  static async load(files: ModelFiles, threads = 1): Promise<Vision> {
    const people = await openModel(files['pedestrian-ssd'], threads);
    const gear = await openModel(files['gear-ssd'], threads);
    return new Vision(people.network, gear.network);
  }

  get provider(): Provider {
    return this.#people.provider;
  }

  /** For a video's frames. */
  readonly analyse: Analyse = async (frame, question) => {
    if ('judge' in question) {
      return judge(frame, await readGear(this.#gear, frame, question.judge)).map(asSighting);
    }
    const { searchSide, settled } = question;
    const found = await findInVideo(this.#people, frame, searchSide);
    const people = found.filter(({ score }) => score >= FAINT_PERSON_SCORE);
    const needsVerdict = ({ box, score }: Sighting) =>
      score >= PERSON_SCORE && settled.every((known) => overlap(known, box) < SETTLED_OVERLAP);
    const readings = await readGear(this.#gear, frame, people.filter(needsVerdict));
    return [
      ...judge(frame, reconsider(readings)).map(asSighting),
      ...people.filter((person) => !needsVerdict(person)),
    ];
  };

  /** Everyone in a photo, by falling score. */
  async inPhoto(frame: Frame, minScore: number): Promise<JudgedPerson[]> {
    const found = await findInPhoto(this.#people, frame);
    const likely = found.filter(({ score }) => score >= RECONSIDERED_SCORE);
    const readings = [
      ...(await readGear(this.#gear, frame, likely)),
      ...found.slice(likely.length).map(unread),
    ];
    return judge(
      frame,
      reconsider(readings).filter(({ score }) => score >= minScore),
    );
  }

  async close(): Promise<void> {
    await Promise.all([this.#people.close(), this.#gear.close()]);
  }
}
