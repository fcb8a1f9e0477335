import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type Box,
  CLOTHES,
  type Frame,
  GEAR,
  labelsOf,
  MODEL_OF_NETWORK,
  type NetworkName,
  PERSON_SCORE,
  SURE_PERSON_SCORE,
  scaleBox,
  sourceScale,
  UserError,
} from '@banksman/domain';
import { encodeJpeg, readPicture } from '@banksman/pictures';
import type { Vision } from '@banksman/vision';
import { Progress } from '../progress.ts';
import { writeCoco } from '../sets/coco.ts';
import type { Label, LabelledPicture, LabelledSet } from '../sets/labelled-set.ts';
import { heldOutOf, readSet, readValidationSet } from '../sets/read-set.ts';
import { naturalOrder } from '../user-files.ts';

const MIN_PICTURES = 10;
const HELD_OUT_SHARE = 0.2;
const MAX_TRAINING_SIDE = 1920;
const JPEG_QUALITY = 95;
const LEARNT_CLASSES = {
  'pedestrian-ssd': ['person'],
  'gear-ssd': labelsOf(GEAR),
  'workwear-rcnn': labelsOf(CLOTHES),
};

/** A class that is named and never boxed, such as Roboflow's name for the whole set, is unlabelled. */
function usedClasses(classes: string[], pictures: LabelledPicture[]): string[] {
  return classes.filter((name) =>
    pictures.some(({ labels }) => labels.some((label) => label.name === name)),
  );
}

/** Parts a user's set into the pictures to learn from, and those to measure on. */
export async function splitSet(
  model: NetworkName,
  path: string,
  options: { val?: string; class?: string[] },
) {
  const set = await readSet(path, options.class);
  let pictures: LabelledPicture[] = set.pictures.filter(
    ({ split }) => split !== 'val' && split !== 'test',
  );
  let validation: LabelledSet = options.val
    ? await readValidationSet(options.val, options.class)
    : { ...set, pictures: heldOutOf(set) };
  if (validation.pictures.length === 0) {
    // The last by name, not a random few: neighbouring frames of a video are nearly one picture.
    pictures.sort((a, b) => naturalOrder(a.path, b.path));
    validation = { ...set, pictures: pictures.slice(-Math.ceil(HELD_OUT_SHARE * pictures.length)) };
  }
  const heldOut = new Set(validation.pictures.map(({ path }) => path));
  pictures = pictures.filter(({ path }) => !heldOut.has(path));
  if (pictures.length < MIN_PICTURES) {
    throw new UserError(
      `Training needs ${MIN_PICTURES} pictures besides those for validation, and ${path} has ${pictures.length}.`,
    );
  }
  const classes = usedClasses(set.classes, pictures);
  const learnt = LEARNT_CLASSES[MODEL_OF_NETWORK[model]];
  if (!classes.some((name) => learnt.includes(name))) {
    const needed = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(learnt);
    throw new UserError(
      `${model} learns from boxes of ${needed}, and ${path} has none. See --class.`,
    );
  }
  return { training: { classes, pictures }, validation };
}

async function peopleIn(frame: Frame, vision: Vision): Promise<Label[]> {
  return (await vision.inPhoto(frame, PERSON_SCORE, Infinity)).map(({ box, score }) => ({
    name: 'person',
    box,
    ignored: score < SURE_PERSON_SCORE,
    attributes: {},
  }));
}

function cutTo({ width, height }: Frame, [x, y, across, down]: Box): Box {
  const [left, top] = [Math.max(0, x), Math.max(0, y)];
  return [left, top, Math.min(width, x + across) - left, Math.min(height, y + down) - top];
}

/**
 * Writes the set as Python reads it: one COCO file of upright JPEGs of a bounded size. A set
 * without people gets those that the installed model finds. Returns the COCO file's path.
 */
export async function writeForTraining(
  set: LabelledSet,
  folder: string,
  load: () => Promise<Vision>,
) {
  const file = join(folder, 'train.json');
  if (existsSync(file)) {
    return file;
  }
  await mkdir(join(folder, 'images'), { recursive: true });
  const vision = set.classes.includes('person') ? undefined : await load();
  const pictures: LabelledPicture[] = [];
  for (const picture of Progress.over(set.pictures, 'pictures prepared')) {
    const frame = await readPicture(picture.path, MAX_TRAINING_SIDE);
    const path = join(folder, 'images', `${pictures.length + 1}.jpg`);
    await writeFile(path, await encodeJpeg(frame, undefined, JPEG_QUALITY));
    const labels = picture.labels.map((label) => ({
      ...label,
      box: cutTo(frame, scaleBox(label.box, 1 / sourceScale(frame))),
    }));
    labels.push(...(vision ? await peopleIn(frame, vision) : []));
    pictures.push({ path, width: frame.width, height: frame.height, labels });
  }
  await writeCoco(file, { classes: [...new Set(['person', ...set.classes])], pictures });
  return file;
}
