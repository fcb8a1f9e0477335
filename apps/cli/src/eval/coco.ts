import { dirname, resolve } from 'node:path';
import { type Box, boxSchema, JUDGED_ITEMS, UserError } from '@banksman/domain';
import { z } from 'zod';
import { readJson } from '../user-files.ts';

const CLASSES = ['person', ...JUDGED_ITEMS.flatMap((item) => [item, `no_${item}`])];

const id = z.union([z.number(), z.string()]).transform(String);
const cocoSchema = z.object({
  images: z.array(z.object({ id, file_name: z.string() })).min(1),
  categories: z.array(z.object({ id, name: z.string() })),
  annotations: z.array(
    z.object({
      image_id: id,
      category_id: id,
      bbox: boxSchema,
      iscrowd: z.union([z.number(), z.boolean()]).nullish(),
      attributes: z.record(z.string(), z.unknown()).nullish(),
    }),
  ),
});

export interface Label {
  name: string;
  box: Box;
  /** A region in which detections are neither right nor wrong. */
  ignored: boolean;
  attributes: Record<string, unknown>;
}

export interface LabelledSet {
  /** The classes that the file labels and the models know. */
  classes: string[];
  pictures: { path: string; labels: Label[] }[];
}

export async function readCoco(file: string): Promise<LabelledSet> {
  const coco = await readJson(file, cocoSchema, 'a COCO file');
  const names = new Map(
    coco.categories.map(({ id, name }) => [
      id,
      name
        .trim()
        .toLowerCase()
        .replace(/[\s-]+/g, '_'),
    ]),
  );
  const classes = CLASSES.filter((name) => [...names.values()].includes(name));
  if (classes.length === 0) {
    throw new UserError(`${file} has none of the categories ${CLASSES.join(', ')}.`);
  }
  const pictures = new Map(
    coco.images.map(({ id, file_name }) => [
      id,
      { path: resolve(dirname(file), file_name.replaceAll('\\', '/')), labels: [] as Label[] },
    ]),
  );
  if (pictures.size < coco.images.length) {
    throw new UserError(`${file} gives two images the same id.`);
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
  return { classes, pictures: [...pictures.values()] };
}
