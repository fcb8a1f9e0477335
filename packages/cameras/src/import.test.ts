import { allCameras, camerasToWatch, Installation } from '@banksman/db';
import { DataFolder, SecretBox } from '@banksman/service';
import { readSheet } from 'read-excel-file/node';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { startOnvifDevice } from '../../../test/harness/onvif.ts';
import { scratchFolder } from '../../../test/harness/scratch.ts';
import { exportCameras } from './export.ts';
import { importCameras } from './import.ts';

const folder = new DataFolder(scratchFolder());
const secrets = new SecretBox(folder);
const ROWS = [
  ['Name', 'IP Address', 'Port', 'Channel', 'Brand', 'Username', 'Password', 'Site'],
  ['Gate Süd', '192.0.2.10', '8000', '1', 'HIKVISION', 'admin', '007', ''],
  ['=Crane', '192.0.2.10', '8000', '2', 'Hikvision', 'admin', 'p@ss/50%41', ''],
  ['北门', '192.0.2.11', '37777', '', 'Dahua Technology', 'admin', 'a b', 'Dock'],
];
const csv = (rows, separator = ',') => rows.map((row) => row.join(separator)).join('\n');
const workbook = (rows) => writeWorkbook(rows).toBuffer();
let installation, sql;

beforeAll(async () => {
  installation = await Installation.open(folder, undefined);
  sql = installation.sql;
});
afterAll(() => installation.close());

const take = (file, options) =>
  importCameras(sql, secrets, Buffer.from(file), { preview: false, ...options });
const outcomes = async (...words) => (await take(...words)).map(({ outcome }) => outcome);
const storedUrls = async () =>
  (await camerasToWatch(sql)).map(({ sealedUrl }) => secrets.open(sealedUrl)).sort();

test('a preview changes nothing, and two imports at once add each camera once', async () => {
  const preview = await take(csv(ROWS), { preview: true });
  expect(preview).toMatchObject([
    {
      row: 2,
      name: 'Gate Süd',
      outcome: 'added',
      message: expect.stringMatching(/8000 is not for RTSP/),
    },
    { row: 3, name: '=Crane', site: 'Main site' },
    { row: 4, site: 'Dock', message: expect.stringMatching(/Dock is a new site/) },
  ]);
  expect(await allCameras(sql)).toEqual([]);
  const [first] = await Promise.all([take(csv(ROWS)), take(csv(ROWS))]);
  expect(first).toEqual(preview);
  expect((await allCameras(sql)).map(({ name }) => name)).toEqual(['Gate Süd', '=Crane', '北门']);
  expect(await storedUrls()).toEqual([
    'rtsp://admin:007@192.0.2.10:554/Streaming/Channels/101',
    'rtsp://admin:a%20b@192.0.2.11:554/cam/realmonitor?channel=1&subtype=0',
    'rtsp://admin:p%40ss%2F50%2541@192.0.2.10:554/Streaming/Channels/201',
  ]);
});

test.each([
  ['semicolons under a title', () => `Cameras, phase 2\n\n${csv(ROWS, ';')}\n;;;\n`],
  [
    'UTF-16 with tabs',
    () => Buffer.from(`\uFEFF${csv(ROWS, '\t').replaceAll('\n', '\r\n')}`, 'utf16le'),
  ],
  [
    'spaces and other columns first',
    () =>
      csv(
        ROWS.map((row, index) => [index || 'No.', ...row.toReversed()]),
        ' , ',
      ),
  ],
  [
    'a workbook with numbers',
    () => workbook([['Cameras'], [], ...ROWS.map((row) => row.with(2, Number(row[2]) || row[2]))]),
  ],
  ['its own CSV', () => exportCameras(sql, 'csv')],
  ['its own workbook', () => exportCameras(sql, 'xlsx')],
])('the same list as %s changes nothing', async (_, file) => {
  const before = await storedUrls();
  expect(await outcomes(await file())).toEqual(Array(3).fill('unchanged'));
  expect(await storedUrls()).toEqual(before);
});

test('an export has no password, and no name in it is a formula', async () => {
  const text = (await exportCameras(sql, 'csv')).toString();
  expect(text).toContain(`"'=Crane",Main site`);
  expect(text).not.toMatch(/007|p%40ss|a%20b/);
  expect((await readSheet(await exportCameras(sql, 'xlsx')))[2][0]).toBe('=Crane');
});

test('each bad row gets its cause, and the others go in', async () => {
  const rows = await take(
    csv([
      ['name', 'ip', 'channel', 'make', 'user', 'password'],
      ['Renamed', '192.0.2.10', '1', 'hik', 'admin', 'new'],
      ['Twice', '192.0.2.10', '1', 'hik', 'admin', 'new'],
      ['A', '192.0.2.300', '', 'axis', '', ''],
      ['B', '192.0.2.12', 'two', 'axis', '', ''],
      ['C', '192.0.2.12', '', 'Acme', '', ''],
      ['D', '192.0.2.12', '', '', '', ''],
      ['E', '', '', 'axis', '', ''],
      ['F', '192.0.2.12', '', 'axis', 'root', 'a,b'],
      ['G', '192.0.2.12', '', 'axis', 'root', '1.23457E+11'],
      ['', '192.0.2.13', '', 'axis', '', ''],
    ]),
  );
  const causes = [
    'same stream as row 2',
    'address: ',
    'channel "two"',
    '"Acme" is not known',
    'no make',
    'neither',
    'more cells',
    'Format it as text',
  ];
  expect(rows).toMatchObject([
    { outcome: 'changed' },
    ...causes.map((cause) => ({ outcome: 'error', message: expect.stringContaining(cause) })),
    { outcome: 'added', name: '192.0.2.13' },
  ]);
  expect(await outcomes('ip\n192.0.2.14', { make: 'reolink' })).toEqual(['added']);
});

test("a wrong password is tried once on all of an ONVIF recorder's channels", async () => {
  const device = await startOnvifDevice({ user: 'admin', pass: 'right' }, []);
  onTestFinished(device.close);
  const rows = [1, 2, 3, 4].map((channel) => [device.address, channel, 'admin', 'wrong']);
  const file = csv([['ip', 'channel', 'user', 'password'], ...rows]);
  expect(await outcomes(file, { make: 'onvif' })).toEqual(Array(4).fill('error'));
  expect(device.refusals).toBe(1);
});

test('a password that a workbook holds as a number is pointed out', async () => {
  const [row] = await take(await workbook([ROWS[0], ROWS[1].with(6, 7)]), { preview: true });
  expect(row.message).toMatch(/leading zeros/);
});

test.each([
  ['name,notes\nGate,north', /No header row/],
  ['name,ip,IP\nGate,1,2', /Two columns are headed "ip"/],
  [`url\n${'rtsp://192.0.2.1/\n'.repeat(5001)}`, /5001 cameras/],
  ['PK\x03\x04 and no more', /cannot be read as a workbook/],
])('a file that is no list is refused: %#', async (file, cause) => {
  await expect(take(file)).rejects.toThrow(cause);
});
