import { mkdir, rename, statfs, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Observation } from '@banksman/domain';
import { logFailure } from '@banksman/service';

/** Pictures must never take the room that the database needs for records. */
const MIN_FREE_BYTES = 500 * 1024 ** 2;

/**
 * Saves an observation's snapshot, and returns its path within the media folder. If that fails it
 * returns null, because the violation must be recorded with or without its picture.
 */
export async function saveSnapshot(
  media: string,
  observation: Observation,
): Promise<string | null> {
  const { cameraId, lease, sequence, snapshot, breaches } = observation;
  const raised = breaches.find((breach) => breach.isNew);
  if (!snapshot || !raised) {
    return null;
  }
  const day = new Date(raised.last * 1000).toISOString().slice(0, 10);
  const name = `${day}/${cameraId}-${lease}-${sequence}.jpg`;
  const path = join(media, name);
  try {
    await mkdir(dirname(path), { recursive: true });
    const disk = await statfs(media);
    if (disk.bavail * disk.bsize < MIN_FREE_BYTES) {
      throw new Error(`the disk of ${media} is nearly full`);
    }
    await writeFile(`${path}.draft`, snapshot, { encoding: 'base64', flush: true });
    await rename(`${path}.draft`, path);
    return name;
  } catch (error) {
    logFailure('Violations are being recorded without a snapshot')(error);
    return null;
  }
}
