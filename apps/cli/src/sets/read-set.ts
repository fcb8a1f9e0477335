import { relative, resolve } from 'node:path';
import { type Box, counted, type Size, UserError } from '@banksman/domain';
import { pictureSize } from '@banksman/pictures';
import { Progress } from '../progress.ts';
import { isFolder, PICTURE_ENDINGS } from '../user-files.ts';
import { mapClasses } from './class-names.ts';
import { isCoco, readCoco } from './coco.ts';
import {
  CLASSES,
  type LabelledPicture,
  type LabelledSet,
  type ListedPicture,
  type Listing,
  type Split,
} from './labelled-set.ts';
import { SetFolder, splitNamed } from './set-folder.ts';
import { readVoc } from './voc.ts';
import { readYolo } from './yolo.ts';

/** A set with each picture's split, where its files name one. */
export interface SplitSet extends LabelledSet {
  pictures: (LabelledPicture & { split: Split | undefined })[];
}

async function readCocoFiles(folder: SetFolder): Promise<Listing> {
  const listings: Listing[] = [];
  for (const file of folder.matching(/\.json$/i)) {
    if (await isCoco(file)) {
      const { classNames, pictures } = await readCoco(file, folder);
      const split = splitNamed(relative(folder.path, file));
      listings.push({ classNames, pictures: pictures.map((picture) => ({ ...picture, split })) });
    }
  }
  return {
    classNames: [...new Set(listings.flatMap(({ classNames }) => classNames))],
    pictures: listings.flatMap(({ pictures }) => pictures),
  };
}

async function listFolder(path: string): Promise<Listing> {
  const folder = await SetFolder.open(path);
  for (const read of [readCocoFiles, readVoc, readYolo]) {
    const listing = await read(folder);
    const labelFiles = new Map<string, string>();
    for (const { path, labelFile } of listing.pictures) {
      const other = labelFiles.get(path) ?? labelFile;
      if (other !== labelFile) {
        throw new UserError(`${other} and ${labelFile} label the same pictures. Give one of them.`);
      }
      labelFiles.set(path, labelFile);
    }
    if (labelFiles.size > 0) {
      const unlabelled = folder.matching(PICTURE_ENDINGS).length - labelFiles.size;
      if (unlabelled > 0) {
        console.error(`Left out ${counted(unlabelled, 'picture')} that no label file covers.`);
      }
      return listing;
    }
  }
  throw new UserError(`${path} holds no COCO, Pascal VOC or YOLO labels with their pictures.`);
}

function inPixels(
  { path, labelFile, drawnOn }: ListedPicture,
  { width, height }: Size,
  box: Box,
): Box {
  const [across, down] = drawnOn === 'fractions' ? [width, height] : [1, 1];
  const [x, y, w, h] = [box[0] * across, box[1] * down, box[2] * across, box[3] * down];
  if (w < 0 || h < 0 || x > width || y > height || x + w < 0 || y + h < 0) {
    const fault = w < 0 || h < 0 ? 'has a negative size' : 'lies outside the picture';
    throw new UserError(`${labelFile}: the box [${box.join(', ')}] on ${path} ${fault}.`);
  }
  return [x, y, w, h];
}

async function checkedSize({ path, labelFile, drawnOn }: ListedPicture): Promise<Size> {
  const { width, height } = await pictureSize(path);
  const stated = drawnOn === 'fractions' ? {} : drawnOn;
  if (stated.width && stated.height && (stated.width !== width || stated.height !== height)) {
    const cause = stated.width === height ? 'once it is turned upright' : 'so it was resized since';
    throw new UserError(
      `${labelFile}: labels were drawn on ${stated.width}×${stated.height}, but ${path} is ${width}×${height}, ${cause}.`,
    );
  }
  return { width, height };
}

function reportUnknownClasses({ pictures }: Listing, known: Map<string, unknown>): void {
  const names = pictures.flatMap(({ labels }) => labels.map(({ name }) => name));
  const unknown = [...new Set(names)].filter((name) => !known.has(name));
  if (unknown.length > 0) {
    console.error(
      `Passed over the classes ${unknown.join(', ')}. To use one: --class NAME=no_helmet`,
    );
  }
}

/** Reads a COCO file, or a folder of COCO, Pascal VOC or YOLO labels, and checks all of it. */
export async function readSet(path: string, classPairs: string[] = []): Promise<SplitSet> {
  if (/\.(zip|ya?ml|xml|txt)$/i.test(path) && !(await isFolder(path))) {
    throw new UserError(`${path} is not a COCO file. Give the set's whole folder, unpacked.`);
  }
  const listing = (await isFolder(path)) ? await listFolder(path) : await readCoco(path);
  const classOf = mapClasses(listing.classNames, classPairs);
  const classes = CLASSES.filter((name) => [...classOf.values()].includes(name));
  if (listing.pictures.length === 0) {
    throw new UserError(`${path} lists no pictures.`);
  }
  if (classes.length === 0) {
    throw new UserError(
      `${path} has none of the categories ${CLASSES.join(', ')}. Map its own (${listing.classNames.join(', ')}) with --class NAME=CLASS.`,
    );
  }
  const pictures: SplitSet['pictures'] = [];
  for (const listed of Progress.over(listing.pictures, 'pictures checked')) {
    const size = await checkedSize(listed);
    const labels = listed.labels.flatMap((label) => {
      const name = classOf.get(label.name);
      return name ? { ...label, name, box: inPixels(listed, size, label.box) } : [];
    });
    pictures.push({ path: resolve(listed.path), split: listed.split, ...size, labels });
  }
  reportUnknownClasses(listing, classOf);
  return { classes, pictures };
}

/** The pictures that are for measuring: its validation split, or else its test split. */
export function heldOutOf({ pictures }: SplitSet): SplitSet['pictures'] {
  const validation = pictures.filter(({ split }) => split === 'val');
  return validation.length > 0 ? validation : pictures.filter(({ split }) => split === 'test');
}

/** A set's held-out pictures, or all of them if it has no splits. */
export async function readValidationSet(path: string, classPairs?: string[]): Promise<LabelledSet> {
  const set = await readSet(path, classPairs);
  const heldOut = heldOutOf(set);
  if (heldOut.length === 0 || heldOut.length === set.pictures.length) {
    return set;
  }
  console.error(
    `Using the ${counted(heldOut.length, 'picture')} of the ${heldOut[0]?.split} split.`,
  );
  return { ...set, pictures: heldOut };
}
