import { join } from 'node:path';
import { pause } from '@banksman/service';
import { expect, onTestFinished, test, vi } from 'vitest';
import { bareHead, H264, made } from '../harness/footage.ts';
import { Product } from '../harness/product.ts';
import { scratchFolder } from '../harness/scratch.ts';
import { startMediamtx } from '../harness/servers.ts';
import { Wire } from '../harness/wire.ts';

const folder = scratchFolder();
const LOGIN = { user: 'viewer', pass: 'secret' };
/** How long each stays down after it is shown as offline. */
const DOWN_SECONDS = [0, 1.3, 7, 20.5, 70];

async function secondsUntil(isSo) {
  const began = performance.now();
  await vi.waitUntil(isSo, { timeout: 90_000, interval: 100 });
  return (performance.now() - began) / 1000;
}

test('seconds until a camera is shown as offline, and until it is analysed again', {
  timeout: 300_000,
}, async () => {
  const loop = await made(
    folder,
    'sub.mp4',
    '-i',
    await bareHead(folder),
    '-s',
    '640x360',
    ...H264,
    '-g',
    '20',
  );
  const server = await startMediamtx(folder, { camera: { loop } }, LOGIN);
  const product = await Product.start(join(folder, 'data'));
  onTestFinished(() => product.stop().then(server.close));
  const urlAt = ({ address }) => `rtsp://${LOGIN.user}:${LOGIN.pass}@${address}/camera`;
  const steady = await product.addCamera('Steady', urlAt(server));

  async function timed(how) {
    const wire = await Wire.to(server.address);
    const camera = await product.addCamera(how, urlAt(wire));
    const status = async () => (await product.get(`/cameras/${camera.id}`)).status;
    const analysed = () => product.metric('banksman_frames_analysed_total', camera);
    const times = { offline: [], back: [] };
    await secondsUntil(analysed);
    for (const seconds of DOWN_SECONDS) {
      await (how === 'killed' ? wire.cut() : wire.freeze(true));
      times.offline.push(await secondsUntil(async () => (await status()) === 'offline'));
      await pause(seconds);
      const before = await analysed();
      if (how === 'hung, then restarted') {
        await wire.cut();
      }
      wire.freeze(false);
      await (how === 'hung' || wire.plugIn());
      times.back.push(await secondsUntil(async () => (await analysed()) > before));
    }
    await wire.cut();
    const most = (list) => Math.max(...list).toFixed(1);
    console.log(
      `${how}: offline within ${most(times.offline)} s, back within ${most(times.back)} s`,
    );
  }

  await Promise.all(['killed', 'hung', 'hung, then restarted'].map(timed));
  expect((await product.get(`/faults?cameraId=${steady.id}`)).items).toEqual([]);
});
