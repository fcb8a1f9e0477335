import { readFileSync } from 'node:fs';
import { DataFolder } from '@banksman/service';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../../test/harness/scratch.ts';
import { listCameras } from './cameras.ts';
import { Installation } from './installation.ts';
import { migrate } from './migrate.ts';
import { listUniforms } from './uniforms.ts';
import { listViolations } from './violations.ts';

const folder = new DataFolder(scratchFolder());
const FIRST = '001-start.sql';

test('a database from before uniforms keeps its cameras and violations', async () => {
  const installation = await Installation.open(folder, undefined);
  onTestFinished(() => installation.close());
  const { sql } = installation;
  await sql.unsafe(`
    SET client_min_messages = warning;
    DROP SCHEMA public CASCADE;
    CREATE SCHEMA public;
    CREATE TABLE migrations AS SELECT '${FIRST}' AS name;
    ${readFileSync(new URL(`../migrations/${FIRST}`, import.meta.url), 'utf8')}
    INSERT INTO cameras (name, shown_url, sealed_url) VALUES ('Gate', 'rtsp://gate/', '');
    INSERT INTO camera_health (camera_id) SELECT id FROM cameras;
    INSERT INTO leases (camera_id) SELECT id FROM cameras;
    INSERT INTO violations (camera_id, lease, track, zone, kind, started_at, last_seen_at, ended,
      box, width, height, sequence)
    SELECT id, 1, 1, 'Yard', 'no_vest', now(), now(), true, '{1,2,3,4}', 640, 360, 1 FROM cameras`);

  await migrate(sql);
  expect((await listCameras(sql, { limit: 9 })).items).toMatchObject([{ name: 'Gate', zones: [] }]);
  expect((await listViolations(sql, { limit: 9 })).items).toMatchObject([
    { cameraName: 'Gate', kind: 'no_vest', box: [1, 2, 3, 4] },
  ]);
  expect(await listUniforms(sql)).toEqual([]);
});
