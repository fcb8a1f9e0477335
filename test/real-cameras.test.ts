import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { data, hasData } from './harness/data.ts';
import { Product } from './harness/product.ts';
import { scratchFolder } from './harness/scratch.ts';
import { MEDIAMTX, startMediamtx } from './harness/servers.ts';

const folder = scratchFolder();
const LOGIN = { user: 'viewer', pass: 'p@ss#w&rd+1' };

describe.skipIf(!hasData || !MEDIAMTX)('real footage, served by mediamtx', () => {
  let server, product, listener;
  const add = (path, password = LOGIN.pass) =>
    product.addCamera(path, `rtsp://${LOGIN.user}:${password}@${server.address}/${path}`);
  const stateOf = (camera) => product.get(`/cameras/${camera.id}`);
  const remove = (camera) => product.fetch(`/api/v1/cameras/${camera.id}`, { method: 'DELETE' });

  /** Watches a video from start to end, and returns how many tracks it gave. */
  async function watchThrough(camera, frames, expect) {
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

  test.concurrent('a worker in helmet and vest gives one track and no violation', async ({
    expect,
  }) => {
    const camera = await add('worker');
    expect(await watchThrough(camera, 50, expect)).toBe(1);
    expect(await product.violationsOf(camera)).toEqual([]);
  });

  test.concurrent('cars give no track', async ({ expect }) => {
    expect(await watchThrough(await add('cars'), 150, expect)).toBe(0);
  });

  test('walkers with no gear raise both kinds on socket.io', async () => {
    const camera = await add('pets', encodeURIComponent(LOGIN.pass));
    const kinds = () =>
      new Set(listener.violations.filter((v) => v.cameraId === camera.id).map((v) => v.kind));
    await expect.poll(kinds).toEqual(new Set(['no_helmet', 'no_vest']));
    expect(await stateOf(camera)).toMatchObject({ status: 'online', width: 768, height: 576 });
  });
});
