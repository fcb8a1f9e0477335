import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createAdmin, openBrowser, playAndSeek } from './harness/browser.ts';
import { banksman } from './harness/command.ts';
import { bareHead, H264, H265, MJPEG, made, resized } from './harness/footage.ts';
import { startOnvifDevice } from './harness/onvif.ts';
import { Product } from './harness/product.ts';
import { scratchFolder } from './harness/scratch.ts';
import { MEDIAMTX, startMediamtx } from './harness/servers.ts';

const folder = scratchFolder();
const LOGIN = { user: 'admin', pass: 'p@ss#007' };
const MAIN = 'Streaming/Channels/101';
const FORMATS = {
  audio: { codec: 'H.264', width: 640, height: 360 },
  h265: { codec: 'H.265', width: 1920, height: 1080 },
  mjpeg: { codec: 'MJPEG', width: 640, height: 360 },
  portrait: { codec: 'H.264', width: 406, height: 720 },
  uhd: { codec: 'H.264', width: 3840, height: 2160 },
  resized: { codec: 'H.264' },
};

describe.skipIf(!MEDIAMTX)('registering cameras of every kind', () => {
  let server, device, product, browser, page;
  const button = (name) => page.getByRole('button', { name, exact: true });
  const link = (name) => page.getByRole('link', { name, exact: true });
  const cameraNamed = async (name) =>
    (await product.get('/cameras')).items.find((one) => one.name === name);
  const cameras = (words, input) =>
    banksman(
      ['cameras', ...words, '--data-dir', product.dataDir],
      { BANKSMAN_DISCOVERY: device.discovery },
      input,
    );

  async function saved(name, bytes) {
    writeFileSync(join(folder, name), await bytes);
    return join(folder, name);
  }

  beforeAll(async () => {
    const walker = await bareHead(folder);
    const from = (name, ...words) => made(folder, name, '-i', walker, ...words);
    const files = {
      [MAIN]: walker,
      'Streaming/Channels/102': await from('sub.mp4', '-s', '640x360', ...H264),
      audio: await from(
        'audio.mp4',
        '-f',
        'lavfi',
        '-i',
        'sine=duration=8',
        '-s',
        '640x360',
        ...H264,
        '-bf',
        '2',
      ),
      h265: await from('h265.mp4', '-s', '1920x1080', '-r', '5', ...H265),
      mjpeg: await from('mjpeg.mkv', '-s', '640x360', ...MJPEG),
      portrait: await from('portrait.mp4', '-vf', 'crop=304:540,scale=406:720', ...H264),
      uhd: await from('uhd.mp4', '-s', '3840x2160', '-r', '3', ...H264, '-g', '3', '-crf', '35'),
      resized: await resized(folder, walker),
    };
    const loops = Object.fromEntries(Object.entries(files).map(([name, loop]) => [name, { loop }]));
    server = await startMediamtx(folder, loops, LOGIN);
    device = await startOnvifDevice(LOGIN, [
      { source: 'a', width: 640, uri: `rtsp://${server.address}/audio` },
    ]);
    product = await Product.start(join(folder, 'data'), {
      env: { BANKSMAN_DISCOVERY: device.discovery },
    });
    browser = await openBrowser();
    page = browser.page;
    await createAdmin(page, product.link);
  }, 240_000);

  afterAll(async () => {
    await Promise.all([browser?.close(), product?.stop(), device?.close()]);
    await server?.close();
  });

  test('a list of cameras is previewed and imported on the page', async () => {
    const rows = Object.keys(FORMATS).map(
      (name) => `${name};rtsp://${server.address}/${name};admin;${LOGIN.pass}`,
    );
    const list = await saved(
      'list.csv',
      ['Name;URL;User;Password', ...rows, 'Broken;http://x;;'].join('\r\n'),
    );
    await link('Cameras').click();
    await page.locator('input[type=file]').setInputFiles(list);
    await page.getByText('6 to add, 1 with errors.').waitFor();
    await page.getByRole('row', { name: /8 Broken.*starts with rtsp/ }).waitFor();
    expect((await product.get('/cameras')).items).toEqual([]);
    await button('Import').click();
    await button('Done').click();
    const again = await cameras(['import', list]);
    expect([again.code, again.stderr]).toEqual([
      1,
      expect.stringMatching(/^6 unchanged, 1 with errors. Row 8/),
    ]);
  });

  test.concurrent.for(Object.keys(FORMATS))(
    'the %s camera raises a violation',
    async (name, { expect }) => {
      const camera = await cameraNamed(name);
      const { items } = await product.send('POST', '/cameras/test', { cameraId: camera.id });
      expect(items).toMatchObject([{ video: FORMATS[name] }]);
      for (const width of name === 'resized' ? [960, 640, 960] : [FORMATS[name].width]) {
        await expect.poll(() => cameraNamed(name)).toMatchObject({ status: 'online', width });
      }
      const isOld = ({ startedAt }) => Date.now() - Date.parse(startedAt) > 7000;
      await expect
        .poll(async () => (await product.violationsOf(camera)).some(isOld), { timeout: 120_000 })
        .toBe(true);
      await product.send('DELETE', `/cameras/${camera.id}`);
      expect((await product.get(`/faults?cameraId=${camera.id}`)).items).toEqual([]);
    },
  );

  test.each(Object.keys(FORMATS))(
    'the clip of the %s camera plays and seeks, after its removal',
    async (name) => {
      await link('Violations').click();
      await page
        .getByRole('button', { name: new RegExp(`No helmet.* ${name} `) })
        .last()
        .click();
      await button('Clip').click();
      const { seconds, at, width } = await playAndSeek(page.locator('video'));
      expect(seconds).toBeGreaterThan(5);
      expect(at).toBeCloseTo(seconds - 0.5, 0);
      expect(width).toBeGreaterThan(400);
      await page.keyboard.press('Escape');
    },
  );

  test('a camera is found by ONVIF, and another is tested and added by its make', async () => {
    await link('Cameras').click();
    await button('Add camera').click();
    await button('By make').click();
    await button('Find cameras on this network').click();
    await page.getByRole('button', { name: /Mock camera/ }).click();
    await page.getByLabel('User').fill(LOGIN.user);
    await page.getByLabel('Password').fill(LOGIN.pass);
    await button('Test').click();
    await page.getByText('H.264, 640×360, 10 fps').waitFor();

    await page.getByLabel('Name').fill('Gate');
    await page.getByLabel('Make').selectOption('Hikvision');
    await page.getByLabel('Address').fill(server.address);
    await button('Test').click();
    await page.getByText('H.264, 960×540, 10 fps').waitFor();
    const picture = page.getByRole('img', { name: 'What the sub stream shows' });
    await expect.poll(() => picture.evaluate((image) => image.naturalWidth)).toBe(640);
    await button('Add').click();
    await page.getByText(/Sub stream, 640×360 · .* frames a second/).waitFor();
  });

  test('the command line discovers, tests, adds, edits and removes', async () => {
    expect((await cameras(['discover'])).stdout).toContain('Mock camera');
    const source = ['--make', 'onvif', '--address', device.address, '--user', LOGIN.user];
    expect(await cameras(['test', ...source], 'guess\n')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^Wrong password/),
    });
    await banksman([
      'sites',
      'add',
      'Dock',
      '--time-zone',
      'Asia/Kolkata',
      '--data-dir',
      product.dataDir,
    ]);
    await cameras(['add', 'Quay', ...source], `${LOGIN.pass}\n`);
    await cameras(['edit', 'quay', '--name', 'Berth', '--site', 'dock']);
    expect((await cameras(['test', 'Berth'])).stdout).toContain('H.264, 640×360');
    await expect.poll(async () => (await cameras(['list'])).stdout).toMatch(/Berth +Dock +online/);
    await cameras(['remove', 'Berth']);
    expect(await cameraNamed('Berth')).toBeUndefined();
  });
});
