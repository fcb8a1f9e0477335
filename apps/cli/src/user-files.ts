import { access, constants, readdir, readFile, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, UserError } from '@banksman/domain';
import { z } from 'zod';

const MAX_TEXT_MEGABYTES = 500;

/** HEIC and BMP are listed so that they are reported as unreadable, not passed over in silence. */
export const PICTURE_ENDINGS = /\.(jpe?g|jfif|png|webp|avif|tiff?|gif|heic|bmp)$/i;

export const naturalOrder = new Intl.Collator('en', { numeric: true }).compare;

export const numberInText = z
  .string()
  .trim()
  .min(1)
  .transform(Number)
  .pipe(z.number('must be a number'));

function statOf(path: string) {
  return stat(path).catch(() => undefined);
}

export async function isFolder(path: string): Promise<boolean> {
  return (await statOf(path))?.isDirectory() ?? false;
}

/** The path itself, or a folder's files with these endings at any depth, in natural order. */
export async function filesIn(path: string, endings: RegExp, what: string): Promise<string[]> {
  if (!(await isFolder(path))) {
    return [path];
  }
  const isHidden = (name: string) => /(^|[\\/])\./.test(name);
  const names = (await readdir(path, { recursive: true }))
    .filter((name) => endings.test(name) && !isHidden(name))
    .sort(naturalOrder);
  if (names.length === 0) {
    throw new UserError(`${path} holds no ${what}.`);
  }
  return names.map((name) => join(path, name));
}

export async function readBytes(path: string, what: string, maxMegabytes: number): Promise<Buffer> {
  const entry = await statOf(path);
  if (!entry || entry.isDirectory()) {
    throw new UserError(`${path} ${entry ? `is a folder, not ${what}` : 'does not exist'}.`);
  }
  if (entry.size > maxMegabytes * 1e6) {
    throw new UserError(`${path} is larger than ${maxMegabytes} MB.`);
  }
  return readFile(path);
}

export async function readText(path: string, what: string): Promise<string> {
  return new TextDecoder().decode(await readBytes(path, what, MAX_TEXT_MEGABYTES));
}

/** A file's parsed content, or an error that names the file and the first fault in it. */
export function checked<Schema extends z.ZodType>(
  path: string,
  content: unknown,
  schema: Schema,
  what: string,
): z.infer<Schema> {
  const result = schema.safeParse(content);
  if (!result.success) {
    const [issue] = result.error.issues;
    const place = issue?.path.length ? `${issue.path.join('.')}: ` : '';
    throw new UserError(`${path} is not ${what}: ${place}${issue?.message}`);
  }
  return result.data;
}

export async function readJson<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  what: string,
): Promise<z.infer<Schema>> {
  const text = await readText(path, what);
  let content: unknown;
  try {
    content = JSON.parse(text);
  } catch (error) {
    throw new UserError(`${path} is not JSON in UTF-8: ${messageOf(error)}`);
  }
  return checked(path, content, schema, what);
}

/** Fails before the work, not after it, if an output cannot be written or would replace an input. */
export async function checkOutput(path: string, inputs: string[]): Promise<void> {
  await access(dirname(path), constants.W_OK).catch(() => {
    throw new UserError(`Cannot write ${path}: its folder is missing or read-only.`);
  });
  const existing = await statOf(path);
  if (existing?.isDirectory()) {
    throw new UserError(`Cannot write ${path}: it is a folder.`);
  }
  for (const input of existing ? inputs : []) {
    const entry = await statOf(input);
    if (entry?.ino === existing?.ino && entry?.dev === existing?.dev) {
      throw new UserError(`Writing ${path} would replace the input. Choose another name.`);
    }
  }
}
