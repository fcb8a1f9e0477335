import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { overlap } from '@banksman/domain';
import { munkres } from 'munkres';
import { jsonOf } from './command.ts';
import { data } from './data.ts';
import { ffmpeg } from './ffmpeg.ts';

export const PETS = data('video/pets09-s2l1.mp4');
export const PETS_SIZE = { width: 768, height: 576 };
export const PETS_FPS = 7;
const FRAME_STEP = 8;
const MATCHING_OVERLAP = 0.5;
const NO_MATCH = 1e6;

export function readMot(file) {
  const lines = readFileSync(file, 'utf8').trim().split('\n');
  return lines.map((line) => {
    const [frame, id, x, y, width, height, score] = line.split(',').map(Number);
    return { frame, id, box: [x, y, width, height], score };
  });
}

export const readTruth = () => readMot(data('video/pets09-s2l1.gt.txt'));

/** Every eighth frame as a COCO file, in which nobody has gear. */
export async function petsFrames(folder) {
  const select = `select=not(mod(n\\,${FRAME_STEP}))`;
  await ffmpeg('-i', PETS, '-vf', select, '-fps_mode', 'passthrough', join(folder, 'pets-%d.png'));
  const annotations = readTruth()
    .filter(({ frame }) => frame % FRAME_STEP === 1)
    .map(({ frame, box, score }) => ({
      image_id: Math.ceil(frame / FRAME_STEP),
      category_id: 1,
      bbox: box,
      iscrowd: score === 0,
      attributes: { helmet: 'missing', vest: 'missing' },
    }));
  const ids = [...new Set(annotations.map(({ image_id }) => image_id))];
  const images = ids.map((id) => ({ id, file_name: `pets-${id}.png` }));
  const file = join(folder, 'pets.json');
  writeFileSync(
    file,
    JSON.stringify({ images, annotations, categories: [{ id: 1, name: 'person' }] }),
  );
  return file;
}

/** The cheapest pairing, without the pairs that cannot be. */
function pairsOf(rows, columns, cost) {
  const costs = rows.map((row) => columns.map((column) => cost(row, column)));
  return (rows.length && columns.length ? munkres(costs) : [])
    .filter(([row, column]) => costs[row][column] < NO_MATCH)
    .map(([row, column]) => [rows[row], columns[column]]);
}

/** CLEAR MOT's accuracy and the identity F1, and the person whom each track mostly follows. */
export function trackingScores(truth, tracks) {
  const fits = (a, b) => overlap(a.box, b.box) >= MATCHING_OVERLAP;
  const together = new Map();
  const lastTrack = new Map();
  let errors = 0;
  for (const frame of [...new Set([...truth, ...tracks].map((row) => row.frame))].sort(
    (a, b) => a - b,
  )) {
    const [people, found] = [truth, tracks].map((rows) =>
      rows.filter((row) => row.frame === frame),
    );
    const pairs = pairsOf(people, found, (person, track) => {
      const keeps = lastTrack.get(person.id) === track.id;
      return fits(person, track) ? 1 - overlap(person.box, track.box) + (keeps ? 0 : 10) : NO_MATCH;
    });
    errors += people.length + found.length - 2 * pairs.length;
    for (const [person, track] of pairs) {
      errors += Number((lastTrack.get(person.id) ?? track.id) !== track.id);
      lastTrack.set(person.id, track.id);
    }
    for (const key of people.flatMap((a) =>
      found.filter((b) => fits(a, b)).map((b) => `${a.id} ${b.id}`),
    )) {
      together.set(key, (together.get(key) ?? 0) + 1);
    }
  }
  const shared = (person, track) => together.get(`${person} ${track}`) ?? 0;
  const [personIds, trackIds] = [truth, tracks].map((rows) => [
    ...new Set(rows.map(({ id }) => id)),
  ]);
  const identified = pairsOf(personIds, trackIds, (person, track) => -shared(person, track));
  const hits = identified.reduce((sum, pair) => sum + shared(...pair), 0);
  return {
    mota: 1 - errors / truth.length,
    idf1: (2 * hits) / (truth.length + tracks.length),
    personOf: (track) =>
      personIds
        .filter((id) => shared(id, track))
        .sort((a, b) => shared(b, track) - shared(a, track))[0],
  };
}

/** Scans the clip. For each kind: its violations, and how many different people raise them. */
export async function scanPets(folder, ...words) {
  const mot = join(folder, 'pets.txt');
  const { tracks, violations } = await jsonOf('scan', PETS, '--mot', mot, ...words);
  const { mota, idf1, personOf } = trackingScores(
    readTruth().filter(({ score }) => score),
    readMot(mot),
  );
  const kinds = ['no_helmet', 'no_vest', 'wrong_workwear'].map((kind) => {
    const raised = violations.filter((violation) => violation.kind === kind);
    const people = new Set(raised.flatMap(({ track }) => personOf(track) ?? []));
    return [kind, { violations: raised.length, people: people.size }];
  });
  return { tracks, mota, idf1, mot, violations, ...Object.fromEntries(kinds) };
}
