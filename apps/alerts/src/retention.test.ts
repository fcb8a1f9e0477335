import { randomUUID } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  eraseViolation,
  Installation,
  pinViolation,
  retentionOf,
  setRetention,
  writeObservation,
} from '@banksman/db';
import { MAX_FREE_GIGABYTES } from '@banksman/domain';
import { saveMedia } from '@banksman/evidence';
import { DataFolder } from '@banksman/service';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { scratchFolder } from '../../../test/harness/scratch.ts';
import { story } from '../../../test/harness/story.ts';
import { applyRetention } from './retention.ts';

const folder = new DataFolder(scratchFolder());
const scratch = scratchFolder();
const HOUR = 3600;
const DAY = 24 * HOUR;
let installation, sql, defaults;

beforeAll(async () => {
  installation = await Installation.open(folder, undefined);
  sql = installation.sql;
  defaults = await retentionOf(sql);
});
beforeEach(() => setRetention(sql, { ...defaults, minFreeGigabytes: 0 }));
afterAll(() => installation.close());

const sweep = () => applyRetention(sql, folder.media);
const exists = (path) => existsSync(join(folder.media, path));

/** A violation of some time ago, with a segment that its clip is cut from and a later one. */
async function past(seconds) {
  const start = Math.round(Date.now() / 1000 - seconds);
  const { cameraId, observations, snapshots, violations } = await story(sql, folder, start);
  const segments = [0, 100].map((later) => {
    const span = { from: start + later, to: start + later + 10 };
    return {
      path: `${cameraId}-${later}.mkv`,
      run: randomUUID(),
      ...span,
      playable: true,
      people: 1,
    };
  });
  for (const { path } of [...segments, ...snapshots.flat()]) {
    writeFileSync(join(folder.media, path), 'media');
  }
  for (const [index, observation] of observations.entries()) {
    await writeObservation(sql, { ...observation, segments }, snapshots[index]);
  }
  const [{ id }] = await violations();
  const paths = {
    snapshot: snapshots[1][0].path,
    clip: segments[0].path,
    recording: segments[1].path,
  };
  const kept = async () => [
    ...((await violations()).length > 0 ? ['record'] : []),
    ...Object.keys(paths).filter((name) => exists(paths[name])),
  ];
  return { id, cameraId, observations, snapshots, violations, kept };
}

test('by default the recording goes after a day, evidence after 30, and nothing that no row names', async () => {
  writeFileSync(join(folder.media, 'stranger.jpg'), 'media');
  const [fresh, recent, old, pinned] = [
    await past(HOUR),
    await past(2 * DAY),
    await past(31 * DAY),
    await past(400 * DAY),
  ];
  await pinViolation(sql, pinned.id, true);
  await sweep();
  expect(await fresh.kept()).toEqual(['record', 'snapshot', 'clip', 'recording']);
  expect(await recent.kept()).toEqual(['record', 'snapshot', 'clip']);
  expect(await old.kept()).toEqual(['record']);
  expect(await old.violations()).toMatchObject([{ snapshotUrl: null, clipUrl: null }]);
  expect(await pinned.kept()).toEqual(['record', 'snapshot', 'clip']);
  expect(fresh.snapshots.map(([{ path }]) => exists(path))).toEqual([false, true, false]);
  expect(exists('stranger.jpg')).toBe(true);

  await pinViolation(sql, pinned.id, false);
  await sweep();
  expect(await pinned.kept()).toEqual(['record']);
});

test('a database that knows nothing of the media deletes none of it', async () => {
  const other = new DataFolder(scratch);
  const paths = ['2020-01-01/old.jpg', 'recordings/2020-01-01/camera/old.mkv'];
  for (const path of paths) {
    await saveMedia(other.media, path, Buffer.from('media'));
  }
  await setRetention(sql, { ...defaults, minFreeGigabytes: MAX_FREE_GIGABYTES });
  await applyRetention(sql, other.media);
  expect(paths.filter((path) => existsSync(join(other.media, path)))).toEqual(paths);
});

test('old records go, and leave their totals', async () => {
  const [old, pinned] = [await past(20 * DAY), await past(20 * DAY)];
  await pinViolation(sql, pinned.id, true);
  await setRetention(sql, { ...(await retentionOf(sql)), recordDays: 10 });
  await sweep();
  expect([await old.kept(), await pinned.kept()]).toEqual([[], ['record', 'snapshot', 'clip']]);
  const totals = await sql`
    SELECT violations, violation_totals.seconds, exposure.seconds AS exposed
    FROM violation_totals JOIN exposure USING (camera_id, minute) WHERE camera_id = ${old.cameraId}`;
  expect([...totals]).toEqual([{ violations: 1, seconds: 15, exposed: 15 }]);
});

test('an erased violation stays erased when news of it comes, and a pinned one cannot be erased', async () => {
  const { id, observations, snapshots, kept } = await past(2 * DAY);
  await sweep();
  await pinViolation(sql, id, true);
  await expect(eraseViolation(sql, id)).rejects.toThrow(/pinned/);
  await pinViolation(sql, id, false);
  expect([await eraseViolation(sql, id), await eraseViolation(sql, id)]).toEqual([true, false]);
  await writeObservation(sql, { ...observations[1], sequence: 4 }, snapshots[1]);
  await sweep();
  expect(await kept()).toEqual([]);
});

test('a full disk costs old media, but no record and nothing pinned or of this minute', async () => {
  const [now, earlier, pinned] = [await past(30), await past(3 * HOUR), await past(3 * HOUR)];
  await pinViolation(sql, pinned.id, true);
  await setRetention(sql, { ...defaults, minFreeGigabytes: MAX_FREE_GIGABYTES });
  await sweep();
  expect(await now.kept()).toEqual(['record', 'snapshot', 'clip', 'recording']);
  expect(await earlier.kept()).toEqual(['record']);
  expect(await pinned.kept()).toEqual(['record', 'snapshot', 'clip']);
});
