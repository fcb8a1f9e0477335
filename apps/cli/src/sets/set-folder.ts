import { opendir } from 'node:fs/promises';
import { join, parse, relative, sep } from 'node:path';
import { UserError } from '@banksman/domain';
import { naturalOrder, PICTURE_ENDINGS, readText } from '../user-files.ts';
import type { Split } from './labelled-set.ts';

const MAX_FILES = 500_000;
const MAX_DEPTH = 12;
const SPLIT_WORDS: [Split, RegExp][] = [
  ['val', /^(val|valid|validation)$/],
  ['test', /^(test|testing)$/],
  ['train', /^(train|training)$/],
];
/** Folders that tell a label from its picture, and nothing else. */
const KIND_FOLDERS = /^(images|labels|annotations|jpegimages)$/i;
const SPLIT_LISTS = /(^|[\\/])(val|valid|validation|test)\.txt$/i;

/** The split that a path such as `valid/images` or `instances_val2017` names. */
export function splitNamed(text: string): Split | undefined {
  const words = text.toLowerCase().split(/[^a-z]+/);
  return SPLIT_WORDS.find(([, spelling]) => words.some((word) => spelling.test(word)))?.[0];
}

async function* filesUnder(folder: string, depth: number): AsyncGenerator<string> {
  if (depth > MAX_DEPTH) {
    throw new UserError(`${folder} is more than ${MAX_DEPTH} folders deep.`);
  }
  for await (const entry of await opendir(folder)) {
    if (!/^(\.|__MACOSX$)/.test(entry.name)) {
      const path = join(folder, entry.name);
      yield* entry.isDirectory() ? filesUnder(path, depth + 1) : [path];
    }
  }
}

function stemOf(name: string): string {
  const file = name.trim().split(/[\\/]/).at(-1) ?? '';
  return file.replace(PICTURE_ENDINGS, '').normalize().toLowerCase();
}

/** The files of one exported set. Each tool lays them out differently, so pictures go by name. */
export class SetFolder {
  readonly path: string;
  readonly files: string[];
  readonly #pictures = new Map<string, string[]>();
  readonly #listed = new Map<string, Split | undefined>();

  private constructor(path: string, files: string[]) {
    this.path = path;
    this.files = files.sort(naturalOrder);
    for (const file of this.matching(PICTURE_ENDINGS)) {
      const named = this.#pictures.get(stemOf(file)) ?? [];
      named.push(file);
      this.#pictures.set(stemOf(file), named);
    }
  }

  static async open(path: string): Promise<SetFolder> {
    const files: string[] = [];
    for await (const file of filesUnder(path, 0)) {
      if (files.push(file) > MAX_FILES) {
        throw new UserError(`${path} holds more than ${MAX_FILES} files.`);
      }
    }
    const folder = new SetFolder(path, files);
    for (const list of folder.matching(SPLIT_LISTS)) {
      for (const line of (await readText(list, 'a list of pictures')).split(/[\r\n]+/)) {
        folder.#listed.set(stemOf(line), splitNamed(parse(list).name));
      }
    }
    return folder;
  }

  matching(pattern: RegExp): string[] {
    return this.files.filter((file) => pattern.test(file));
  }

  /** By the folders that it lies in, or else by a list such as `ImageSets/Main/val.txt`. */
  splitOf(picture: string): Split | undefined {
    return splitNamed(relative(this.path, parse(picture).dir)) ?? this.#listed.get(stemOf(picture));
  }

  /** The picture of this name. Of several, the one whose path is most like its label's. */
  pictureFor(name: string, labelFile: string): string | undefined {
    const named = this.#pictures.get(stemOf(name)) ?? [];
    if (named.length < 2) {
      return named[0];
    }
    const partsOf = (path: string) =>
      relative(this.path, path)
        .split(sep)
        .filter((part) => !KIND_FOLDERS.test(part));
    const clues = new Set([...partsOf(labelFile), ...name.split(/[\\/]/)]);
    const split = splitNamed(relative(this.path, labelFile));
    const likeness = (path: string) =>
      partsOf(path).reduce((sum, part) => sum + (clues.has(part) ? 1 : -0.1), 0) +
      Number(this.splitOf(path) === split);
    const [best = '', second = ''] = named.toSorted((a, b) => likeness(b) - likeness(a));
    if (likeness(best) === likeness(second)) {
      throw new UserError(`${labelFile} could be about ${best} or ${second}. Rename one.`);
    }
    return best;
  }
}

export function missingPicture(labelFile: string, name: string): never {
  throw new UserError(
    `${labelFile}: its picture ${name} does not exist. Export the set with its images.`,
  );
}
