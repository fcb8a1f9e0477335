import { existsSync } from 'node:fs';
import { join, parse, sep } from 'node:path';
import { type Box, messageOf, UserError } from '@banksman/domain';
import YAML from 'yaml';
import { z } from 'zod';
import { checked, readText } from '../user-files.ts';
import type { Label, ListedPicture, Listing } from './labelled-set.ts';
import { missingPicture, type SetFolder } from './set-folder.ts';

const NAME_FILES = /(\.ya?ml|\.names|[\\/]classes\.txt|_darknet\.labels)$/i;
/** A box may overhang its picture by this much. Past it, the numbers are not fractions. */
const MAX_FRACTION = 1.5;
/** Two corners of a shape, or a box and a score, are not an outline. */
const MIN_OUTLINE_NUMBERS = 6;

const name = z.union([z.string(), z.number()]).transform(String);
const yamlSchema = z.object({
  names: z.union([z.array(name), z.record(z.string(), name)]).optional(),
  kpt_shape: z.unknown().optional(),
});

interface Legend {
  file: string;
  names: Map<number, string>;
  /** In a pose set, points follow each box. */
  hasPoints: boolean;
}

async function readLegend(file: string): Promise<Legend | undefined> {
  const what = 'a list of classes';
  const text = await readText(file, what);
  if (!/\.ya?ml$/i.test(file)) {
    const lines = text.split(/[\r\n]+/).map((line) => line.trim());
    return { file, names: new Map(lines.filter(Boolean).entries()), hasPoints: false };
  }
  let content: unknown;
  try {
    content = YAML.parse(text);
  } catch (error) {
    throw new UserError(`${file} is not YAML: ${messageOf(error).split('\n')[0]}`);
  }
  const { names, kpt_shape } = checked(file, content, yamlSchema, what);
  const numbered = Object.entries(names ?? {}).map(([id, name]) => [Number(id), name] as const);
  return names && { file, names: new Map(numbered), hasPoints: kpt_shape !== undefined };
}

async function findLegend(folder: SetFolder): Promise<Legend | undefined> {
  const depth = (file: string) => file.split(sep).length;
  const above = [join(folder.path, '../data.yaml')].filter((file) => existsSync(file));
  for (const file of [
    ...folder.matching(NAME_FILES).sort((a, b) => depth(a) - depth(b)),
    ...above,
  ]) {
    const legend = await readLegend(file);
    if (legend) {
      return legend;
    }
  }
  return undefined;
}

function boxOf(numbers: number[], { hasPoints }: Legend): Box {
  if (numbers.length < MIN_OUTLINE_NUMBERS || hasPoints) {
    const [x = 0, y = 0, width = 0, height = 0] = numbers;
    return [x - width / 2, y - height / 2, width, height];
  }
  const [xs = [], ys = []] = [0, 1].map((axis) => numbers.filter((_, at) => at % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [left, top, Math.max(...xs) - left, Math.max(...ys) - top];
}

function labelOf(line: string, place: string, legend: Legend): Label {
  // Between fields that spaces or semicolons already part, a comma is a decimal mark.
  const fields = /[^,][\s;]/.test(line)
    ? line.replaceAll(',', '.').split(/[\s;]+/)
    : line.split(',');
  const [id = Number.NaN, ...numbers] = fields.map((field) => Number(field.trim() || Number.NaN));
  if (numbers.length < 4 || [id, ...numbers].some(Number.isNaN)) {
    throw new UserError(`${place} is not "class x y width height".`);
  }
  const name = legend.names.get(id);
  if (name === undefined) {
    throw new UserError(`${place} has class ${id}, which ${legend.file} does not name.`);
  }
  const box = boxOf(numbers, legend);
  if (box.some((value) => Math.abs(value) > MAX_FRACTION)) {
    throw new UserError(`${place} is not in fractions of the picture, from 0 to 1.`);
  }
  return { name, box, ignored: false, attributes: {} };
}

export async function readYolo(folder: SetFolder): Promise<Listing> {
  const pictures: ListedPicture[] = [];
  let legend: Legend | undefined;
  for (const file of folder.matching(/\.txt$/i).filter((file) => !NAME_FILES.test(file))) {
    const text = await readText(file, 'a YOLO label file');
    const { name } = parse(file);
    const path = folder.pictureFor(name, file);
    if (!path) {
      // Exports also hold notes, and lists of pictures.
      if (/^\s*\d+\s+\d?\.\d/.test(text)) {
        missingPicture(file, name);
      }
      continue;
    }
    legend ??= await findLegend(folder);
    const known = legend;
    if (!known) {
      throw new UserError(
        `${folder.path} has YOLO labels, but no data.yaml, classes.txt or obj.names.`,
      );
    }
    const labels = text
      .split(/\r\n?|\n/)
      .flatMap((line, index) =>
        line.trim() ? labelOf(line.trim(), `${file}, line ${index + 1},`, known) : [],
      );
    pictures.push({
      path,
      labelFile: file,
      split: folder.splitOf(path),
      drawnOn: 'fractions',
      labels,
    });
  }
  return { classNames: [...(legend?.names.values() ?? [])], pictures };
}
