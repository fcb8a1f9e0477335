import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { verdictOf } from '@banksman/domain';
import { clothesCrop, readPicture } from '@banksman/pictures';
import { learn, uniformChances } from '@banksman/teaching';
import { ModelStore, shippedFile, Vision } from '@banksman/vision';
import fc from 'fast-check';
import { ENVIRONMENT } from './command.ts';
import { data, readLabels } from './data.ts';

const TAUGHT = 10;
const TRIALS = 20;

export async function visionWith(network) {
  const files = await new ModelStore(ENVIRONMENT.BANKSMAN_DATA_DIR).files();
  return Vision.load({
    ...files,
    ...(network && { 'workwear-rcnn': shippedFile(`${network}.onnx`) }),
  });
}

/** The people of `labels/workwear.csv`, each with their photo and their labelled box. */
export function labelledPeople() {
  const rows = readLabels('workwear');
  return [...new Set(rows.map(([file]) => file))].flatMap((file) => {
    const { images, annotations } = JSON.parse(readFileSync(data(file), 'utf8'));
    return rows
      .filter((row) => row[0] === file)
      .map(([, annotation, workwear, armband, uniform]) => {
        const { image_id, bbox, attributes } = annotations.find(({ id }) => id === +annotation);
        const photo = data(join(dirname(file), images.find(({ id }) => id === image_id).file_name));
        return { photo, box: bbox, helmet: attributes?.helmet, workwear, armband, uniform };
      });
  });
}

/** Adds what a camera would see of each person, and the embedding of the crop that is taught with. */
export async function judged(vision, people) {
  const results = [];
  for (const person of people) {
    const { photo, box } = person;
    const frame = await readPicture(photo, 4096);
    const [seen] = await vision.analyse(frame, { judge: [{ box, score: 1 }], clothes: true });
    const crop = await clothesCrop(frame, box, [seen]);
    const [kept] = await vision.analyse(await readPicture(crop.jpeg, 4096), { embed: crop.box });
    results.push({ ...person, seen, kept: kept.garment.embedding });
  }
  return results;
}

const share = (people, isCounted) => people.filter(isCounted).length / people.length;
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

export function verdictShare(people, item, truth, verdict) {
  return share(
    people.filter((person) => person[item] === truth),
    ({ seen }) => verdictOf(item, seen.chances[item]) === verdict,
  );
}

export function workwearScores(people) {
  const found = (some) => verdictShare(some, 'workwear', 'missing', 'missing');
  return {
    found: found(people),
    foundInHelmet: found(people.filter(({ helmet }) => helmet === 'worn')),
    foundBareheaded: found(people.filter(({ helmet }) => helmet === 'missing')),
    passed: verdictShare(people, 'workwear', 'worn', 'worn'),
    flagged: verdictShare(people, 'workwear', 'worn', 'missing'),
  };
}

/**
 * For each uniform, the share of right verdicts on people in other photos than those taught with.
 * The uniform weighs a half, and other uniforms and street clothes a quarter each, as they do among
 * the examples. Unknown is wrong.
 */
export function teachingScores(people) {
  const uniforms = [...new Set(people.flatMap(({ uniform }) => uniform || []))].sort();
  const scoreOf = (name) => {
    const groups = [
      { weight: 1 / 2, people: people.filter(({ uniform }) => uniform === name), isOurs: true },
      { weight: 1 / 4, people: people.filter(({ uniform }) => uniform && uniform !== name) },
      { weight: 1 / 4, people: people.filter(({ workwear }) => workwear === 'missing') },
    ];
    const draws = groups.map(({ weight, people: some }) => {
      const count = 2 * TAUGHT * weight;
      return fc.noBias(fc.shuffledSubarray(some, { minLength: count, maxLength: count }));
    });
    const trials = fc.sample(fc.tuple(...draws), { numRuns: TRIALS, seed: 1 });
    return mean(trials.map((drawn) => trial(name, groups, drawn.flat())));
  };
  const scores = uniforms.map((name) => [name, scoreOf(name)]);
  return { ...Object.fromEntries(scores), mean: mean(scores.map(([, score]) => score)) };
}

function trial(name, groups, taught) {
  const examples = taught.map(({ kept, uniform }) => ({
    embedding: kept,
    isOurs: uniform === name,
  }));
  const lesson = learn('', examples);
  const photos = new Set(taught.map(({ photo }) => photo));
  const verdictOn = ({ seen: { garment, chances } }) => {
    const { worn, missing } = chances.workwear;
    const taughtChances =
      garment && uniformChances(lesson, { ...garment, embedder: '' }, worn + missing);
    return taughtChances && verdictOf('uniform', taughtChances);
  };
  return groups.reduce((sum, { weight, people, isOurs }) => {
    const others = people.filter(({ photo }) => !photos.has(photo));
    return sum + weight * share(others, (one) => verdictOn(one) === (isOurs ? 'worn' : 'missing'));
  }, 0);
}
