import { once } from 'node:events';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { MAIN_GATE, renderScene } from '@banksman/simulator';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { banksman, expectRefusal } from './harness/command.ts';
import { survivorsOf } from './harness/processes.ts';
import { Product } from './harness/product.ts';
import { scratchFolder } from './harness/scratch.ts';
import { simulatedCamera } from './harness/simulated.ts';

const folder = scratchFolder();
const notVideo = join(folder, 'notes.mp4');
writeFileSync(notVideo, 'These are notes.');

describe('refuses in one line', () => {
  const start = ['start', '--data-dir', join(folder, 'refused'), '--port', '0'];

  test('a taken port', async () => {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    await expectRefusal([...start, '--port', `${server.address().port}`], /Port \d+ is taken/);
    server.close();
  });

  test.each([
    ['a port that is no number', ['--port', 'http'], {}, /port must be a whole number/],
    ['a demo that is not video', ['--demo', notVideo], {}, /notes.mp4 is not a video/],
    [
      'a data folder that is a file',
      ['--data-dir', notVideo],
      {},
      /Cannot use .* as the data folder/,
    ],
    ['a missing ffmpeg', [], { FFMPEG_BIN: join(folder, 'none') }, /FFMPEG_BIN .* not a program/],
    ['a missing Postgres', [], { POSTGRES_BIN: folder }, /POSTGRES_BIN .* does not hold Postgres/],
    ['a dead Redis', [], { REDIS_URL: 'redis://127.0.0.1:1' }, /REDIS_URL.*ECONNREFUSED/],
    [
      'a dead Postgres',
      [],
      { DATABASE_URL: 'postgres://127.0.0.1:1/x' },
      /DATABASE_URL.*ECONNREFUSED/,
    ],
  ])('%s', (_, words, env, cause) => expectRefusal([...start, ...words], cause, env));
});

describe('--demo', () => {
  const dataDir = join(folder, 'demo');
  let product;
  afterEach(() => product?.stop());
  const cameras = async () => (await product.get('/cameras')).items;

  test('adds simulated cameras that raise simulated violations', async () => {
    product = await Product.start(dataDir, { words: ['--demo'] });
    const { violations } = await product.listen();
    await expect
      .poll(cameras)
      .toMatchObject(Array(4).fill({ demo: 'simulated', status: 'online' }));
    await expect.poll(() => violations[0]).toMatchObject({ kind: 'no_helmet', simulated: true });
    await expectRefusal(['start', '--data-dir', dataDir, '--port', '0'], /already running/);
    expect((await product.fetch('/healthz')).status).toBe(200);
  });

  test("loops a folder's videos, leaves out what is not one, and keeps the history", async () => {
    const videos = join(folder, 'videos');
    mkdirSync(videos);
    copyFileSync(
      await renderScene({ ...MAIN_GATE, seconds: 2 }, folder),
      join(videos, "it's a yard.MP4"),
    );
    copyFileSync(notVideo, join(videos, 'notes.mp4'));
    const token = await banksman(['token', 'create', '--role', 'admin', '--data-dir', dataDir]);
    expect(token.stdout).toMatch(/^\S+\n$/);

    product = await Product.start(dataDir, { words: ['--demo', videos] });
    product.token = token.stdout.trim();
    expect(product.output).toMatch(/notes.mp4 is not a video/);
    await expect
      .poll(cameras)
      .toMatchObject([{ name: "it's a yard", demo: 'recording', status: 'online' }]);
    const [camera] = await cameras();
    await expect
      .poll(() => product.metric('banksman_frames_analysed_total', camera))
      .toBeGreaterThan(20);
    expect(product.output).not.toMatch(/stopped sending/);
    expect((await product.get('/violations')).items[0]).toMatchObject({
      simulated: true,
      endedAt: expect.any(String),
    });
  });
});

describe('recovers', () => {
  const dataDir = join(folder, 'faults');
  const bareHead = { ...MAIN_GATE, seconds: 8, walkers: [{ ...MAIN_GATE.walkers[1], enters: 0 }] };
  let product, source, camera, listener;

  async function expectAlertsAgain() {
    const since = new Date().toISOString();
    await expect
      .poll(() => listener.violations.some(({ startedAt }) => startedAt > since))
      .toBe(true);
    await expect.poll(async () => (await product.fetch('/healthz')).status).toBe(200);
  }

  beforeAll(async () => {
    source = await simulatedCamera(bareHead, folder);
    product = await Product.start(dataDir);
    camera = await product.addCamera('Gate', source.url);
    listener = await product.listen();
  });
  afterAll(() => Promise.all([product?.stop(), source?.close()]));

  test('when the camera goes away and comes back', async () => {
    await expect
      .poll(() => product.get(`/cameras/${camera.id}`))
      .toMatchObject({ status: 'online' });
    await source.close();
    await expect
      .poll(() => product.get(`/cameras/${camera.id}`))
      .toMatchObject({ status: 'offline' });
    source = await simulatedCamera(bareHead, folder, Number(new URL(source.url).port));
    await expectAlertsAgain();
  });

  test.each([
    ['every service', /^banksman-/, 4],
    ['Postgres', /postgres -D/, 1],
  ])('when %s is killed', async (_, name, count) => {
    const victims = product.processes().filter(({ command }) => name.test(command));
    expect(victims).toHaveLength(count);
    for (const { pid } of victims) {
      process.kill(pid, 'SIGKILL');
    }
    await expectAlertsAgain();
  });

  test('when the supervisor is killed, and leaves nothing behind after the next stop', async () => {
    const children = product.processes();
    await product.stop('SIGKILL');
    await expect
      .poll(() => survivorsOf(children).filter(({ command }) => !/postgres/.test(command)))
      .toEqual([]);
    product = await Product.start(dataDir);
    listener = await product.listen();
    await expectAlertsAgain();
    await product.stop();
    await expect.poll(() => survivorsOf(children)).toEqual([]);
  });
});
