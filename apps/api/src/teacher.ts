import { createHash } from 'node:crypto';
import {
  addCrop,
  type Database,
  findCrop,
  lessonsNamed,
  markedCrops,
  type StoredCrop,
  setEmbedding,
  setLesson,
  uniformsToLearn,
  unmarkedCrops,
} from '@banksman/db';
import {
  type Analyse,
  type CropView,
  MAX_SEARCH_SIDE,
  MIN_JUDGED_HEIGHT,
  type OfferedCrop,
  type Uniform,
  UserError,
} from '@banksman/domain';
import { clothesCrop, readPicture } from '@banksman/pictures';
import { chanceOf, crossValidate, isEnough, learn } from '@banksman/teaching';
import { HttpError } from './errors.ts';

const OFFERED = { recent: 60, unsure: 12 };
/** The least sure are chosen from this many of the newest. */
const CONSIDERED = 240;
const MAX_PEOPLE_PER_PHOTO = 20;
/** Few enough to a job that the cameras' frames do not wait behind them. */
const EMBEDDED_AT_ONCE = 8;

/** Learns uniforms from their marks, with the workers' help in seeing the crops. */
export class Teacher {
  readonly #sql: Database;
  readonly #analyse: Analyse;
  readonly #embedderInUse: () => Promise<string | undefined>;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(sql: Database, analyse: Analyse, embedderInUse: () => Promise<string | undefined>) {
    this.#sql = sql;
    this.#analyse = (frame, question) => analyse(frame, question).catch(noWorker);
    this.#embedderInUse = embedderInUse;
  }

  /**
   * Makes a change to the marks, and then learns whatever is out of date: through that change, or
   * because another workwear model is now in use. One at a time, so that no lesson misses a mark.
   */
  learnAfter<Result>(change: () => Promise<Result>): Promise<Result> {
    const done = this.#turn.then(async () => {
      const result = await change();
      const embedder = await this.#embedderInUse();
      for (const id of embedder ? await uniformsToLearn(this.#sql, embedder) : []) {
        await this.#learn(id);
      }
      return result;
    });
    this.#turn = done.catch(() => {});
    return done;
  }

  async offer({ id, name }: Uniform, view: CropView): Promise<OfferedCrop[]> {
    const stored = await (view === 'marked'
      ? markedCrops(this.#sql, id)
      : unmarkedCrops(this.#sql, id, view === 'unsure' ? CONSIDERED : OFFERED.recent));
    const lesson = (await lessonsNamed(this.#sql, [name])).get(name);
    const crops = (await this.#embedded(stored))
      .filter(({ embedding, mark }) => embedding || mark)
      .map(({ id, cameraName, takenAt, mark, embedder, embedding }) => ({
        id,
        pictureUrl: `/api/v1/crops/${id}/picture`,
        cameraName,
        takenAt: takenAt.toISOString(),
        mark,
        chance:
          (lesson && embedder && embedding && chanceOf(lesson, { embedder, embedding })) || null,
      }));
    if (view !== 'unsure') {
      return crops;
    }
    const sureness = ({ chance }: OfferedCrop) => Math.abs((chance ?? 0) - 0.5);
    return crops
      .filter(({ chance }) => chance !== null)
      .sort((a, b) => sureness(a) - sureness(b))
      .slice(0, OFFERED.unsure);
  }

  /** Keeps a crop of each person in a photo, and not the photo. Returns how many. */
  async addPhoto(bytes: Uint8Array): Promise<number> {
    const frame = await readPicture(bytes, MAX_SEARCH_SIDE);
    const people = await this.#analyse(frame, { photo: true });
    const dressed = people
      .filter(({ garment }) => garment)
      .sort((a, b) => b.box[3] - a.box[3])
      .slice(0, MAX_PEOPLE_PER_PHOTO);
    if (dressed.length === 0) {
      throw new UserError(
        `Nobody's clothes can be made out in this photo. It must be in colour, and show someone from the head to the waist, at least ${MIN_JUDGED_HEIGHT} px tall.`,
      );
    }
    const origin = createHash('sha256').update(bytes).digest('hex');
    for (const { box } of dressed) {
      await addCrop(this.#sql, null, origin, await clothesCrop(frame, box, people));
    }
    return dressed.length;
  }

  async #learn(id: string): Promise<void> {
    const embedder = await this.#embedder();
    const examples = (await this.#embedded(await markedCrops(this.#sql, id))).flatMap((crop) =>
      crop.embedding && crop.embedder === embedder
        ? { embedding: crop.embedding, isOurs: crop.mark === 'ours', origin: crop.origin }
        : [],
    );
    const learnt = isEnough(examples)
      ? { lesson: learn(embedder, examples), accuracy: crossValidate(examples) }
      : { lesson: null, accuracy: null };
    await setLesson(this.#sql, id, { embedder, ...learnt });
  }

  async #embedder(): Promise<string> {
    return (await this.#embedderInUse()) ?? noWorker();
  }

  /** Brings the crops' embeddings up to the model in use. */
  async #embedded(crops: StoredCrop[]): Promise<StoredCrop[]> {
    const embedder = await this.#embedder();
    const stale = crops.filter((crop) => crop.embedder !== embedder);
    while (stale.length > 0) {
      await Promise.all(stale.splice(0, EMBEDDED_AT_ONCE).map((one) => this.#embed(one, embedder)));
    }
    return crops;
  }

  async #embed(crop: StoredCrop, embedder: string): Promise<void> {
    const picture = await findCrop(this.#sql, crop.id);
    if (picture) {
      const frame = await readPicture(picture.jpeg, MAX_SEARCH_SIDE);
      const [person] = await this.#analyse(frame, { embed: picture.box });
      const garment = person?.garment ?? { embedder };
      await setEmbedding(this.#sql, crop.id, garment);
      Object.assign(crop, { embedding: null }, garment);
    }
  }
}

function noWorker(): never {
  throw new HttpError(503, 'No worker is answering, so pictures cannot be looked at. Try again.');
}
