import type { SavedSnapshot } from '@banksman/db';
import type { Observation } from '@banksman/domain';
import { dayOf, saveMedia } from '@banksman/evidence';
import { logFailure } from '@banksman/service';

/** Leaves out any that cannot be saved: a violation must be recorded with or without its picture. */
export async function saveSnapshots(
  media: string,
  { cameraId, lease, sequence, snapshots = [] }: Observation,
): Promise<SavedSnapshot[]> {
  const saved: SavedSnapshot[] = [];
  for (const [index, { jpeg, ...snapshot }] of snapshots.entries()) {
    const path = `${dayOf(snapshot.time)}/${cameraId}-${lease}-${sequence}-${index}.jpg`;
    await saveMedia(media, path, Buffer.from(jpeg, 'base64')).then(
      () => saved.push({ ...snapshot, path }),
      logFailure('Violations are being recorded without a snapshot'),
    );
  }
  return saved;
}
