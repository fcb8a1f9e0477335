import { rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import {
  clearLooseFiles,
  clipsOutweighRecordings,
  type Database,
  evidenceAgeHours,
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

async function dropOldestEvidence(sql: Database): Promise<number> {
  const count = await expireEvidence(sql, LAST_EVIDENCE_HOURS / 24, ROOM_BATCH);
  const hours = Math.max(LAST_EVIDENCE_HOURS, await evidenceAgeHours(sql));
  return count && count + (await expireSegments(sql, hours, BATCH));
}

/** Takes from recordings or evidence, whichever has more, so that neither crowds the other out. */
async function makeRoom(sql: Database, media: string, wantedBytes: number): Promise<void> {
  let evidenceFirst: boolean | undefined;
  while ((await freeBytes(media)) < wantedBytes) {
    evidenceFirst ??= await clipsOutweighRecordings(sql);
    const dropped =
      (evidenceFirst && (await dropOldestEvidence(sql))) ||
      (await expireSegments(sql, LAST_RECORDING_HOURS, ROOM_BATCH)) ||
      (await dropOldestEvidence(sql));
    if (dropped === 0) {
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
