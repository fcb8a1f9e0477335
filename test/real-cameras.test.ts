import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { data, hasData } from './harness/data.ts';
import { livingProcesses } from './harness/processes.ts';
import { Product } from './harness/product.ts';
import { scratchFolder } from './harness/scratch.ts';
import { MEDIAMTX, startMediamtx } from './harness/servers.ts';

const folder = scratchFolder();
const LOGIN = { user: 'viewer', pass: 'p@ss#w&rd+1' };

if (!MEDIAMTX) {
  console.warn('Skipping the tests of real footage over RTSP: mediamtx is not installed.');
}

describe.skipIf(!hasData || !MEDIAMTX)('real footage, served by mediamtx', () => {
  let server, product, listener;
  const add = (path, password = LOGIN.pass) =>
    product.addCamera(path, `rtsp://${LOGIN.user}:${password}@${server.address}/${path}`);
  const stateOf = (camera) => product.get(`/cameras/${camera.id}`);
  const remove = (camera) => product.fetch(`/api/v1/cameras/${camera.id}`, { method: 'DELETE' });

  /** Watches a video from start to end, and returns how many tracks it gave. */
  async function watchThrough(camera, frames) {
    await expect.poll(() => stateOf(camera)).toMatchObject({ status: 'online' });
    await expect
      .poll(() => product.output)
      .toContain(`"${camera.name}": The camera stopped sending`);
    const counts = await Promise.all(
      ['frames_analysed', 'frames_skipped', 'tracks'].map((name) =>
        product.metric(`banksman_${name}_total`, camera),
      ),
    );
    await remove(camera);
    expect(counts[0] + counts[1]).toBeGreaterThan(0.7 * frames);
    return counts[2];
  }

  beforeAll(async () => {
    const videos = {
      pets: data('video/pets09-s2l1.mp4'),
      worker: data('video/worker-zone.mp4'),
      cars: data('video/cars.mp4'),
    };
    server = await startMediamtx(folder, videos, LOGIN);
    product = await Product.start(join(folder, 'data'));
    listener = await product.listen();
  });

  afterAll(async () => {
    await product?.stop();
    await server?.close();
  });

  test('a worker in helmet and vest gives one track and no violation', async () => {
    const camera = await add('worker');
    expect(await watchThrough(camera, 50)).toBe(1);
    expect(await product.violationsOf(camera)).toEqual([]);
  });

  test('cars give no track', async () => {
    expect(await watchThrough(await add('cars'), 150)).toBe(0);
  });

  test('a wrong password or path is named', async () => {
    const [refused, lost] = [await add('cars', 'guess'), await add('nowhere')];
    await expect
      .poll(async () => (await stateOf(refused)).problem)
      .toMatch(/refused the user or password/);
    await expect.poll(async () => (await stateOf(lost)).problem).toMatch(/no stream at that path/);
  });

  test('meanwhile, walkers with no gear raise both kinds on socket.io', async () => {
    const camera = await add('pets', encodeURIComponent(LOGIN.pass));
    const kinds = () =>
      new Set(listener.violations.filter((v) => v.cameraId === camera.id).map((v) => v.kind));
    await expect.poll(kinds).toEqual(new Set(['no_helmet', 'no_vest']));
    expect(await stateOf(camera)).toMatchObject({ status: 'online', width: 768, height: 576 });
  });

  test("the camera's password is in no log, reply, process listing or table", async () => {
    const rows = await product.query(
      (sql) => sql`SELECT shown_url, encode(sealed_url, 'escape') FROM cameras`,
    );
    const everything = JSON.stringify([
      product.output,
      await product.get('/cameras'),
      livingProcesses(),
      rows,
    ]);
    expect(everything).toContain(server.address);
    expect(everything).not.toContain(LOGIN.pass);
    expect(everything).not.toContain(encodeURIComponent(LOGIN.pass));
  });
});
