import { DataFolder } from '@banksman/service';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { scratchFolder } from '../../../test/harness/scratch.ts';
import { story } from '../../../test/harness/story.ts';
import { Installation } from './installation.ts';
import { migrate } from './migrate.ts';
import { endAbandonedViolations, writeObservation } from './observations.ts';
import { listViolations } from './violations.ts';

const folder = new DataFolder(scratchFolder());
let installation, sql;

beforeAll(async () => {
  installation = await Installation.open(folder, undefined);
  sql = installation.sql;
});
afterAll(() => installation.close());

test('observations give the same records in any order and however often they are delivered', async () => {
  const deliveries = fc.shuffledSubarray([0, 0, 1, 1, 2, 2], { minLength: 5 });
  await fc.assert(
    fc.asyncProperty(deliveries, async (order) => {
      const { cameraId, observations, snapshots, violations } = await story(sql, folder);
      for (const index of order) {
        await writeObservation(sql, observations[index], snapshots[index]);
      }
      expect(await violations()).toMatchObject([
        {
          startedAt: '2027-01-15T08:00:00.000Z',
          endedAt: '2027-01-15T08:00:15.000Z',
          box: [1, 2, 3, 9],
          snapshotUrl: expect.any(String),
        },
      ]);
      const seconds = await sql`
        SELECT seconds FROM exposure WHERE camera_id = ${cameraId}
        UNION ALL SELECT seconds FROM coverage WHERE camera_id = ${cameraId}
        UNION ALL SELECT seconds FROM violation_minutes JOIN violations ON id = violation_id WHERE camera_id = ${cameraId}`;
      expect(seconds.map((row) => row.seconds)).toEqual([15, 15, 15]);
    }),
    { numRuns: 20 },
  );
});

test('a violation that nothing reports on ends when it was last seen, and a late report reopens it', async () => {
  const { observations, violations } = await story(sql, folder);
  await writeObservation(sql, observations[0], []);
  await endAbandonedViolations(sql);
  expect(await violations()).toMatchObject([{ endedAt: null }]);
  await sql`UPDATE violations SET written_at = now() - interval '1 minute'`;
  await endAbandonedViolations(sql);
  expect(await violations()).toMatchObject([{ endedAt: '2027-01-15T08:00:05.000Z' }]);
  await writeObservation(sql, observations[1], []);
  expect(await violations()).toMatchObject([{ endedAt: null, revision: 3 }]);
});

test('violations that start together are each on exactly one page', async () => {
  const all = (await listViolations(sql, { limit: 1000 })).items;
  const paged = [];
  for (let cursor; cursor !== null; ) {
    const page = await listViolations(sql, { limit: 4, cursor });
    paged.push(...page.items);
    cursor = page.nextCursor;
  }
  expect(all.length).toBeGreaterThan(8);
  expect(paged).toEqual(all);
});

test("a newer program's database is refused", async () => {
  await sql`INSERT INTO migrations VALUES ('999-future.sql')`;
  await expect(migrate(sql)).rejects.toThrow(/newer Banksman/);
});
