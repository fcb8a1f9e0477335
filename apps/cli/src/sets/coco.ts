import { existsSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { UserError } from '@banksman/domain';
import { z } from 'zod';
import { numberInText, readJson } from '../user-files.ts';
import type { LabelledSet, ListedPicture, Listing } from './labelled-set.ts';
import { missingPicture, SetFolder } from './set-folder.ts';

const id = z.union([z.number(), z.string()]).transform(String);
const length = z.coerce.number().optional().catch(undefined);
const side = z.union([z.number(), numberInText], 'must be a number');
const cocoSchema = z.object({
  images: z.array(z.object({ id, file_name: z.string(), width: length, height: length })),
  categories: z.array(z.object({ id, name: z.string() })),
  annotations: z.array(
    z.object({
      image_id: id,
      category_id: id,
      bbox: z.tuple([side, side, side, side]),
      iscrowd: z.union([z.number(), z.boolean()]).nullish(),
      attributes: z.record(z.string(), z.unknown()).nullish(),
    }),
  ),
});

/** Tells a COCO file from the other JSON that exports hold. */
export async function isCoco(file: string): Promise<boolean> {
  const content = await readJson(file, z.unknown(), 'a COCO file');
  return z.object({ images: z.array(z.unknown()) }).safeParse(content).success;
}

export async function readCoco(file: string, within?: SetFolder): Promise<Listing> {
  const coco = await readJson(file, cocoSchema, 'a COCO file');
  const names = new Map(coco.categories.map(({ id, name }) => [id, name]));
  const pictures = new Map<string, ListedPicture>();
  const beside = resolve(dirname(file));
  let folder = within;
  for (const { id, file_name, width, height } of coco.images) {
    let path = resolve(beside, file_name.replaceAll('\\', '/'));
    if (!existsSync(path)) {
      // CVAT and Label Studio name pictures by where they were on the server.
      folder ??= await SetFolder.open(
        basename(beside) === 'annotations' ? dirname(beside) : beside,
      );
      path = resolve(folder.pictureFor(file_name, file) ?? missingPicture(file, file_name));
    }
    if (pictures.has(id)) {
      throw new UserError(`${file} gives two images the same id.`);
    }
    const drawnOn = { width, height };
    pictures.set(id, { path, labelFile: file, split: undefined, drawnOn, labels: [] });
  }
  for (const [index, annotation] of coco.annotations.entries()) {
    const picture = pictures.get(annotation.image_id);
    const name = names.get(annotation.category_id);
    if (!picture || name === undefined) {
      const what = picture ? 'a category' : 'an image';
      throw new UserError(`${file}: annotations.${index} names ${what} that is not in the file.`);
    }
    const { bbox: box, iscrowd, attributes } = annotation;
    picture.labels.push({ name, box, ignored: Boolean(iscrowd), attributes: attributes ?? {} });
  }
  return { classNames: [...names.values()], pictures: [...pictures.values()] };
}

export async function writeCoco(file: string, { classes, pictures }: LabelledSet): Promise<void> {
  const annotations = pictures.flatMap(({ labels }, index) =>
    labels.map(({ name, box, ignored, attributes }) => ({
      image_id: index + 1,
      category_id: classes.indexOf(name) + 1,
      bbox: box,
      area: box[2] * box[3],
      iscrowd: Number(ignored),
      attributes,
    })),
  );
  const coco = {
    images: pictures.map(({ path, width, height }, index) => ({
      id: index + 1,
      file_name: path,
      width,
      height,
    })),
    categories: classes.map((name, index) => ({ id: index + 1, name })),
    annotations: annotations.map((annotation, index) => ({ id: index + 1, ...annotation })),
  };
  await writeFile(`${file}.draft`, JSON.stringify(coco));
  await rename(`${file}.draft`, file);
}
