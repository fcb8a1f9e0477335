import {
  type Analyse,
  areasOf,
  byItem,
  FAINT_PERSON_SCORE,
  type Frame,
  overlap,
  PERSON_SCORE,
  type Sighting,
  type Verdicts,
  verdictOf,
} from '@banksman/domain';
import { readClothes, showsClothes } from './clothes-judge.ts';
import { judge, type Reading, readGear, unread } from './gear-judge.ts';
import { findHeads } from './head-finder.ts';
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

export interface JudgedPerson extends Reading {
  verdicts: Verdicts;
}

function asSighting({ box, score, chances, parts, garment }: Reading, clothes: boolean): Sighting {
  const { helmet, vest } = chances;
  const person = { box, score, head: parts.helmet };
  return clothes ? { ...person, chances, garment } : { ...person, chances: { helmet, vest } };
}

/** The three networks, and what is asked of them. Boxes are in the frame's pixels. */
export class Vision {
  readonly #people: Network;
  readonly #gear: Network;
  readonly #workwear: Network;

  private constructor(people: Network, gear: Network, workwear: Network) {
    this.#people = people;
    this.#gear = gear;
    this.#workwear = workwear;
  }

  static async load(files: ModelFiles, threads = 1): Promise<Vision> {
    const people = await openModel(files['pedestrian-ssd'], threads);
    const gear = await openModel(files['gear-ssd'], threads);
    const workwear = await openModel(files['workwear-rcnn'], threads);
    return new Vision(people.network, gear.network, workwear.network);
  }

  get provider(): Provider {
    return this.#people.provider;
  }

  /** What its garments' embeddings are marked with. */
  get embedder(): string {
    return this.#workwear.name;
  }

  readonly analyse: Analyse = async (frame, question) => {
    if ('photo' in question) {
      return (await this.inPhoto(frame, PERSON_SCORE)).map((one) => asSighting(one, true));
    }
    if ('heads' in question) {
      return findHeads(this.#people, this.#gear, frame);
    }
    if ('embed' in question) {
      const person = unread({ box: question.embed, score: 1 });
      await readClothes(this.#workwear, frame, [person]);
      return [asSighting(person, true)];
    }
    if ('judge' in question) {
      const readings = await readGear(this.#gear, frame, question.judge);
      return this.#sightings(frame, readings, () => question.clothes);
    }
    const { searchSide, settled, clothesIn } = question;
    const found = await findInVideo(this.#people, frame, searchSide);
    const people = found.filter(({ score }) => score >= FAINT_PERSON_SCORE);
    const needsVerdict = ({ box, score }: Sighting) =>
      score >= PERSON_SCORE && settled.every((known) => overlap(known, box) < SETTLED_OVERLAP);
    const readings = reconsider(await readGear(this.#gear, frame, people.filter(needsVerdict)));
    const isAsked = ({ box }: Reading) => areasOf(box, clothesIn, frame).length > 0;
    return [
      ...(await this.#sightings(frame, readings, isAsked)),
      ...people.filter((person) => !needsVerdict(person)),
    ];
  };

  /** Everyone in a photo, by falling score. Clothes are judged from `clothesScore`. */
  async inPhoto(frame: Frame, minScore: number, clothesScore = minScore): Promise<JudgedPerson[]> {
    const found = await findInPhoto(this.#people, frame);
    const likely = found.filter(({ score }) => score >= RECONSIDERED_SCORE);
    const readings = [
      ...(await readGear(this.#gear, frame, likely)),
      ...found.slice(likely.length).map(unread),
    ];
    const kept = reconsider(readings).filter(({ score }) => score >= minScore);
    const people = await this.#judge(frame, kept, ({ score }) => score >= clothesScore);
    return people.map((person) => ({
      ...person,
      verdicts: byItem((item) => verdictOf(item, person.chances[item])),
    }));
  }

  async close(): Promise<void> {
    await Promise.all([this.#people, this.#gear, this.#workwear].map((one) => one.close()));
  }

  async #judge(frame: Frame, readings: Reading[], clothes: (person: Reading) => boolean) {
    const people = judge(frame, readings);
    await readClothes(this.#workwear, frame, people.filter(clothes).filter(showsClothes));
    return people;
  }

  async #sightings(frame: Frame, readings: Reading[], clothes: (person: Reading) => boolean) {
    const people = await this.#judge(frame, readings, clothes);
    return people.map((person) => asSighting(person, clothes(person)));
  }
}
