import { readFileSync } from 'node:fs';
import { zonesSchema } from '@banksman/domain';
import { DataFolder } from '@banksman/service';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { scratchFolder } from '../../../test/harness/scratch.ts';
import { allCameras } from './cameras.ts';
import { Installation } from './installation.ts';
import { migrate } from './migrate.ts';
import { retentionOf } from './retention.ts';
import { listSites } from './sites.ts';
import { listUniforms } from './uniforms.ts';
import { listViolations } from './violations.ts';

const folder = new DataFolder(scratchFolder());
let installation, sql;

beforeAll(async () => {
  installation = await Installation.open(folder, undefined);
  sql = installation.sql;
});
afterAll(() => installation.close());

/** An earlier database, with a camera and a violation. */
async function startAt(...names) {
  const read = (name) => readFileSync(new URL(`../migrations/${name}`, import.meta.url), 'utf8');
  await sql.unsafe(`
    SET client_min_messages = warning;
    DROP SCHEMA public CASCADE;
    CREATE SCHEMA public;
    CREATE TABLE migrations AS SELECT unnest('{${names}}'::text[]) AS name;
    ${names.map(read).join('')}
    INSERT INTO cameras (name, shown_url, sealed_url) VALUES ('Gate', 'rtsp://gate/', '');
    INSERT INTO camera_health (camera_id) SELECT id FROM cameras;
    INSERT INTO leases (camera_id) SELECT id FROM cameras;
    INSERT INTO violations (camera_id, lease, track, zone, kind, started_at, last_seen_at, ended,
      box, width, height, sequence, snapshot)
    SELECT id, 1, 1, 'Yard', 'no_vest', now(), now(), true, '{1,2,3,4}', 640, 360, 1, 'a.jpg' FROM cameras`);
}

test('the first database keeps its cameras and violations, and its snapshots get no time limit', async () => {
  await startAt('001-start.sql');
  await migrate(sql);
  const [site] = await listSites(sql);
  expect(await allCameras(sql)).toMatchObject([{ name: 'Gate', zones: [], siteId: site.id }]);
  expect((await listViolations(sql, { limit: 9 })).items).toMatchObject([
    {
      cameraName: 'Gate',
      kind: 'no_vest',
      box: [1, 2, 3, 4],
      snapshotUrl: expect.any(String),
      clipUrl: null,
    },
  ]);
  expect(await listUniforms(sql)).toEqual([]);
  expect(await retentionOf(sql)).toMatchObject({ evidenceDays: null, recordDays: null });
});

test('zones from before schedules and masks mean what they meant', async () => {
  const polygon = [
    [0, 0],
    [1, 0],
    [1, 1],
  ];
  const wear = { type: 'wear', items: ['vest'], uniforms: [], graceSeconds: 2 };
  const zones = [
    { name: 'Pit', polygon, ignore: false, rules: [{ type: 'no_entry', graceSeconds: 1 }, wear] },
    { name: 'Path', polygon, ignore: true, rules: [] },
  ];
  await startAt('001-start.sql', '002-uniforms.sql');
  await sql`UPDATE cameras SET zones = ${sql.json(zones)}`;
  await migrate(sql);
  expect((await allCameras(sql))[0].zones).toEqual(zonesSchema.parse(zones));
});
