import { parse } from 'node:path';
import { messageOf, UserError } from '@banksman/domain';
import { XMLParser } from 'fast-xml-parser';
import { z } from 'zod';
import { checked, numberInText, readText } from '../user-files.ts';
import type { Label, ListedPicture, Listing } from './labelled-set.ts';
import { missingPicture, type SetFolder } from './set-folder.ts';

const WHAT = 'a Pascal VOC file';

const parser = new XMLParser({
  parseTagValue: false,
  htmlEntities: true,
  isArray: (name) => name === 'object',
});
const vocSchema = z.object({
  filename: z.string().optional(),
  size: z.object({ width: numberInText, height: numberInText }).optional().catch(undefined),
  object: z
    .array(
      z.object({
        name: z.string().min(1),
        difficult: z.string().optional(),
        bndbox: z.object({
          xmin: numberInText,
          ymin: numberInText,
          xmax: numberInText,
          ymax: numberInText,
        }),
      }),
    )
    .default([]),
});

async function readAnnotation(file: string): Promise<unknown> {
  const text = await readText(file, WHAT);
  try {
    return parser.parse(text, true).annotation;
  } catch (error) {
    throw new UserError(`${file} is not XML: ${messageOf(error).replace(/:\d+:\w+$/, '')}`);
  }
}

export async function readVoc(folder: SetFolder): Promise<Listing> {
  const pictures: ListedPicture[] = [];
  for (const file of folder.matching(/\.xml$/i)) {
    const annotation = await readAnnotation(file);
    if (annotation === undefined) {
      continue;
    }
    const { filename, size, object } = checked(file, annotation, vocSchema, WHAT);
    // Files are often renamed in pairs, and the name inside goes stale.
    const { name } = parse(file);
    const path =
      folder.pictureFor(name, file) ??
      folder.pictureFor(filename ?? name, file) ??
      missingPicture(file, filename ?? name);
    const labels = object.map(
      ({ name, difficult, bndbox: { xmin, ymin, xmax, ymax } }): Label => ({
        name,
        box: [xmin, ymin, xmax - xmin, ymax - ymin],
        ignored: difficult === '1',
        attributes: {},
      }),
    );
    pictures.push({
      path,
      labelFile: file,
      split: folder.splitOf(path),
      drawnOn: size ?? {},
      labels,
    });
  }
  const names = pictures.flatMap(({ labels }) => labels.map(({ name }) => name));
  return { classNames: [...new Set(names)], pictures };
}
