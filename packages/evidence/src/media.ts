import { mkdir, rename, statfs, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { instantOf, UserError } from '@banksman/domain';

/** Media must never take the room that the database needs for records. */
const RESERVED_BYTES = 500e6;

export async function freeBytes(folder: string): Promise<number> {
  const disk = await statfs(folder);
  return disk.bavail * disk.bsize;
}

export async function checkRoom(folder: string): Promise<void> {
  if ((await freeBytes(folder)) < RESERVED_BYTES) {
    throw new UserError('The disk is nearly full.');
  }
}

/** Makes the folder for a file within the media folder, and returns the file's full path. */
export async function placeFor(media: string, path: string): Promise<string> {
  await mkdir(dirname(join(media, path)), { recursive: true });
  return join(media, path);
}

/** The file appears only once it is whole. */
export async function saveMedia(media: string, path: string, bytes: Uint8Array): Promise<void> {
  await checkRoom(media);
  const file = await placeFor(media, path);
  await writeFile(`${file}.draft`, bytes, { flush: true });
  await rename(`${file}.draft`, file);
}

/** The UTC day of a time in epoch seconds, which names a folder. */
export function dayOf(time: number): string {
  return instantOf(time).slice(0, 10);
}
