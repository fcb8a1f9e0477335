import { DataFolder, SecretBox } from '@banksman/service';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { scratchFolder } from '../../../test/harness/scratch.ts';
import { addCamera, takeLease } from './cameras.ts';
import { Installation } from './installation.ts';
import { migrate } from './migrate.ts';
import { endAbandonedViolations, writeObservation } from './observations.ts';
import { listViolations } from './violations.ts';

const folder = new DataFolder(scratchFolder());
const MINUTE = 1_800_000_000;
let installation, sql;

beforeAll(async () => {
  installation = await Installation.open(folder, undefined);
  sql = installation.sql;
});
afterAll(() => installation.close());

/** A new camera's three observations of one violation: it opens, goes on, and ends. */
async function story() {
  const cameraId = await addCamera(sql, new SecretBox(folder), {
    name: 'Gate',
    url: 'rtsp://127.0.0.1:1/',
  });
  const lease = await takeLease(sql, cameraId);
  const minutes = [{ minute: MINUTE, seconds: 5 }];
  const breach = {
    track: 1,
    zone: 'Yard',
    kind: 'no_vest',
    start: MINUTE,
    box: [1, 2, 3, 4.5],
    minutes,
  };
  const observations = [1, 2, 3].map((sequence) => ({
    cameraId,
    lease,
    sequence,
    source: { width: 640, height: 360 },
    breaches: [
      { ...breach, last: MINUTE + 5 * sequence, isNew: sequence === 1, ended: sequence === 3 },
    ],
    exposure: [{ ...minutes[0], zone: 'Yard', item: 'vest', verdict: 'missing' }],
    coverage: minutes,
  }));
  const violations = async () => (await listViolations(sql, { cameraId, limit: 10 })).items;
  return { cameraId, observations, violations };
}

test('observations give the same records in any order and however often they are delivered', async () => {
  const deliveries = fc.shuffledSubarray([0, 0, 1, 1, 2, 2], { minLength: 5 });
  await fc.assert(
    fc.asyncProperty(deliveries, async (order) => {
      const { cameraId, observations, violations } = await story();
      for (const index of order) {
        await writeObservation(sql, observations[index], 'snapshot.jpg');
      }
      expect(await violations()).toMatchObject([
        {
          startedAt: '2027-01-15T08:00:00.000Z',
          endedAt: '2027-01-15T08:00:15.000Z',
          box: [1, 2, 3, 4.5],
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
  const { observations, violations } = await story();
  await writeObservation(sql, observations[0], null);
  await endAbandonedViolations(sql);
  expect(await violations()).toMatchObject([{ endedAt: null }]);
  await sql`UPDATE violations SET written_at = now() - interval '1 minute'`;
  await endAbandonedViolations(sql);
  expect(await violations()).toMatchObject([{ endedAt: '2027-01-15T08:00:05.000Z' }]);
  await writeObservation(sql, observations[1], null);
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
