import { rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import {
  clearLooseFiles,
  clipsOutweighRecordings,
  type Database,
  expireClips,
  expireEvidence,
  expireRecords,
  expireSegments,
  expireTasks,
  retentionOf,
} from '@banksman/db';
import { dayOf, freeBytes } from '@banksman/evidence';
import { log, logFailure } from '@banksman/service';

const BATCH = 500;
/** Small, so that no more is deleted for room than is needed. */
const ROOM_BATCH = 10;
/** A violation may yet be raised whose clip is cut from the last few minutes. */
const LAST_RECORDING_HOURS = 5 / 60;
const LAST_EVIDENCE_HOURS = 1;

async function untilDone(step: () => Promise<number>): Promise<void> {
  while ((await step()) > 0) {
    // Each step is a short transaction, between which violations are written.
  }
}

function deleteLooseFiles(sql: Database, media: string): Promise<void> {
  const remove = async (path: string) => {
    await rm(join(media, path), { force: true });
    // A folder that may be written to at any moment is left, even if it is empty.
    if (/\d{4}-\d\d-\d\d/.test(dirname(path)) && !path.includes(dayOf(Date.now() / 1000))) {
      for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
        await rmdir(join(media, folder)).catch(() => {});
      }
    }
    return true;
  };
  const failed = (error: unknown) => {
    logFailure('Could not delete old media')(error);
    return false;
  };
  return untilDone(() => clearLooseFiles(sql, BATCH, (path) => remove(path).catch(failed)));
}

async function dropOldestClips(sql: Database): Promise<boolean> {
  const hours = await expireClips(sql, LAST_EVIDENCE_HOURS, ROOM_BATCH);
  if (hours !== undefined) {
    await expireSegments(sql, Math.max(LAST_RECORDING_HOURS, hours), BATCH);
  }
  return hours !== undefined;
}

/**
 * Takes from recordings or clips, whichever have more, so that neither crowds the other out.
 * Snapshots are small, and go last.
 */
async function makeRoom(sql: Database, media: string, wantedBytes: number): Promise<void> {
  let clipsFirst: boolean | undefined;
  while ((await freeBytes(media)) < wantedBytes) {
    clipsFirst ??= await clipsOutweighRecordings(sql);
    const dropped =
      (clipsFirst && (await dropOldestClips(sql))) ||
      (await expireSegments(sql, LAST_RECORDING_HOURS, ROOM_BATCH)) ||
      (await dropOldestClips(sql)) ||
      (await expireEvidence(sql, LAST_EVIDENCE_HOURS / 24, ROOM_BATCH));
    if (!dropped) {
      log('The disk is below its free-space floor, and no old media is left to delete.');
      return;
    }
    log('The disk is below its free-space floor, so the oldest media is being deleted early.');
    await deleteLooseFiles(sql, media);
  }
}

/** Deletes whatever has had its time, and more if the disk is filling. */
export async function applyRetention(sql: Database, media: string): Promise<void> {
  const { recordingHours, evidenceDays, recordDays, minFreeGigabytes } = await retentionOf(sql);
  await expireTasks(sql);
  await untilDone(() => expireRecords(sql, recordDays, BATCH));
  if (evidenceDays) {
    await untilDone(() => expireEvidence(sql, evidenceDays, BATCH));
  }
  await untilDone(() => expireSegments(sql, recordingHours, BATCH));
  await deleteLooseFiles(sql, media);
  await makeRoom(sql, media, minFreeGigabytes * 1e9);
}
