import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pause } from '@banksman/service';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { data } from '../harness/data.ts';
import { H264, H265, made, quietSite } from '../harness/footage.ts';
import { Product } from '../harness/product.ts';
import { scratchFolder } from '../harness/scratch.ts';
import { startMediamtx } from '../harness/servers.ts';

const folder = scratchFolder();
const LOGIN = { user: 'admin', pass: 'secret' };
const CHANNELS = Array.from({ length: 40 }, (_, index) => index + 1);
let server, product;

async function timed(what, work) {
  const began = performance.now();
  const result = await work();
  console.log(`${what}: ${((performance.now() - began) / 1000).toFixed(2)} s`);
  return result;
}

const until = (isSo) => vi.waitUntil(isSo, { timeout: 170_000, interval: 200 });
const cameras = async () => (await product.get('/cameras?limit=1000')).items;

beforeAll(async () => {
  const worker = ['-i', data('video/worker-zone.mp4'), '-an', '-r', '25'];
  const quiet = { loop: await quietSite(folder) };
  const paths = {
    'H.264': { loop: await made(folder, 'h264.mp4', ...worker, ...H264, '-g', '50') },
    'H.265': { loop: await made(folder, 'h265.mp4', ...worker, ...H265) },
  };
  for (const path of ['Streaming/Channels/', 'cam/realmonitor', 'Preview_']) {
    paths[`~^${path}.*$`] = quiet;
  }
  server = await startMediamtx(folder, paths, LOGIN);
  product = await Product.start(join(folder, 'data'));
});
afterAll(() => product.stop().then(server.close));

test.each(['H.264', 'H.265'])('20 s of a 1080p25 %s recording', async (codec) => {
  const { id } = await product.addCamera(codec, `rtsp://admin:secret@${server.address}/${codec}`);
  await pause(28);
  await product.send('DELETE', `/cameras/${id}`);
  const [from, to] = [23, 3].map((ago) => new Date(Date.now() - ago * 1000).toISOString());
  await pause(2);
  const clip = await timed(`${codec}, ready to play`, () =>
    product.bytes(`/api/v1/cameras/${id}/recording?from=${from}&to=${to}`),
  );
  await timed(`${codec}, exported with faces blurred`, () =>
    product.export({ cameraId: id, from, to }),
  );
  expect(clip.length).toBeGreaterThan(0);
});

test('an uploaded video', async () => {
  const bytes = readFileSync(data('video/one-by-one.mp4'));
  await timed('139 s at 768×432, uploaded and scanned', async () => {
    const { id } = await product.send('POST', '/uploads', bytes);
    await until(async () => (await product.get(`/uploads/${id}`)).state === 'done');
  });
  expect((await product.get('/uploads')).items[0].violations.length).toBeGreaterThan(0);
});

test('a list of cameras', async () => {
  const list = (rows) => Buffer.from(['address,channel,make,user,password', ...rows].join('\n'));
  const many = Array.from(
    { length: 5000 },
    (_, row) => `127.0.0.1:${1 + (row % 9)},${1 + Math.floor(row / 9)},dahua,admin,secret`,
  );
  await timed('5000 rows, previewed', () =>
    product.send('POST', '/cameras/import?preview=true', list(many)),
  );
  const makes = ['hikvision', 'dahua', 'reolink'];
  const rows = CHANNELS.map(
    (channel) => `${server.address},${channel},${makes[channel % 3]},admin,secret`,
  );
  await timed('40 cameras of three makes, from the import to all online', async () => {
    await product.send('POST', '/cameras/import', list(rows));
    await until(async () => (await cameras()).every(({ status }) => status === 'online'));
  });
  expect(await cameras()).toHaveLength(CHANNELS.length);
  await pause(20);
  const rates = (await cameras()).map(({ health }) => health.watchedRate);
  console.log(
    `Then ${Math.min(...rates)} frames a second at the least, and ${(await product.get('/faults')).items.length} faults`,
  );
});
