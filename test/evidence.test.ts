import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAYS, sampleColours, wholePicture } from '@banksman/domain';
import { readPicture } from '@banksman/pictures';
import { openVideo, readVideo } from '@banksman/video';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createAdmin, openBrowser } from './harness/browser.ts';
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

/** The mean step in brightness between neighbouring points of a box. */
function detailIn(frame, box) {
  const levels = sampleColours(frame, box, 12).map(([, green]) => green);
  return (
    levels.reduce((sum, level, at) => sum + Math.abs(level - (levels[at - 12] ?? level)), 0) /
    levels.length
  );
}

describe.skipIf(!MEDIAMTX)('cameras and their evidence', () => {
  let server, device, product, browser, page, walker, gate;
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

  async function framesOf(bytes) {
    const frames = [];
    for await (const frame of readVideo(
      await openVideo(await saved('clip.mp4', bytes)),
      expect.unreachable,
    )) {
      frames.push(frame);
    }
    return frames;
  }

  /** Plays a video element, seeks near its end, and returns what the browser then knows. */
  const playAndSeek = (video) =>
    video.evaluate(async (element) => {
      await element.play();
      element.pause();
      element.currentTime = element.duration - 0.5;
      await new Promise((resolve) => element.addEventListener('seeked', resolve));
      return { seconds: element.duration, at: element.currentTime, width: element.videoWidth };
    });

  beforeAll(async () => {
    walker = await bareHead(folder);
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
    gate = await cameraNamed('Gate');
  });

  test('a drawn zone raises intrusions, and only in its hours', async () => {
    await link('Zones of Gate').click();
    const { x, y, width, height } = await page.locator('.shapes').boundingBox();
    await button('Draw a zone').click();
    for (const [across, down] of [
      [0.3, 0.6],
      [0.7, 0.6],
      [0.7, 0.995],
      [0.3, 0.995],
      [0.3, 0.6],
    ]) {
      await page.mouse.click(x + across * width, y + down * height);
    }
    await button('Corner 1').press('Shift+ArrowUp');
    await page.getByLabel('Zone name').fill('Pit');
    await button('Save').click();
    await page.getByText('Tick at least one thing for Pit.').waitFor();
    await page.getByRole('checkbox', { name: 'No entry' }).check();
    await page.getByRole('checkbox', { name: 'Helmet' }).check();
    // Only on the day after tomorrow, which is not now in any time zone.
    const helmet = page.getByRole('group', { name: 'Helmet' });
    await helmet.getByRole('button', { name: 'Always. Set hours' }).click();
    const day = DAYS[(new Date().getUTCDay() + 2) % 7];
    for (const other of DAYS.filter((one, index) => index < 5 !== (one === day))) {
      await helmet.getByRole('button', { name: other }).click();
    }
    await button('Save').click();
    await page.getByText('Rules: Helmet, Vest, No entry, Helmet at set hours').waitFor();
    const [, pit] = (await cameraNamed('Gate')).zones;
    expect(pit.polygon.flat()).toEqual(
      [0.3, 0.55, 0.7, 0.6, 0.7, 1, 0.3, 1].map((one) => expect.closeTo(one, 2)),
    );
    expect(pit.rules[1].schedule).toEqual([{ days: [day], from: '07:00', to: '18:00' }]);

    const inPit = async () =>
      (await product.violationsOf(gate)).filter(({ zone }) => zone === 'Pit');
    await expect.poll(async () => (await inPit()).some(({ endedAt }) => endedAt)).toBe(true);
    expect(new Set((await inPit()).map(({ kind, severity }) => `${kind} ${severity}`))).toEqual(
      new Set(['intrusion high']),
    );
  });

  let violation;

  test('its clip runs from 5 s before to 5 s after, and is cut from the main stream', async () => {
    const isWhole = ({ kind, startedAt, endedAt }) =>
      kind === 'intrusion' &&
      Date.parse(startedAt) - Date.parse(gate.createdAt) > 9000 &&
      Date.now() - Date.parse(endedAt) > 7000;
    await expect.poll(async () => (await product.violationsOf(gate)).some(isWhole)).toBe(true);
    await product.send('PATCH', `/cameras/${gate.id}`, { paused: true });
    violation = (await product.violationsOf(gate)).find(isWhole);
    const frames = await framesOf(product.bytes(violation.clipUrl));
    const seconds = (Date.parse(violation.endedAt) - Date.parse(violation.startedAt)) / 1000;
    expect(Math.abs(frames.at(-1).reached - seconds - 10)).toBeLessThan(0.5);
    expect(frames[0].width).toBe(960);
  });

  const faceOf = ({ box: [x, y, width, height] }) => [
    x + 0.35 * width,
    y + 0.06 * height,
    0.3 * width,
    0.1 * height,
  ];
  const pictureAt = async (url) => readPicture(await product.bytes(url), 4096);

  test('an exported snapshot has the face blurred, and the one on the page has not', async () => {
    const [shown, exported] = [
      await pictureAt(violation.snapshotUrl),
      await pictureAt(`${violation.snapshotUrl}/export`),
    ];
    const [x, y, width, height] = violation.box;
    expect(detailIn(exported, faceOf(violation))).toBeLessThan(
      0.6 * detailIn(shown, faceOf(violation)),
    );
    const legs = [x, y + height / 2, width, height / 2];
    expect(detailIn(exported, legs)).toBeGreaterThan(0.9 * detailIn(shown, legs));
  });

  test('the timeline plays the recording, and exports a range of it', async () => {
    await page.goto(`${product.origin}/cameras/${gate.id}/recording?at=${violation.startedAt}`);
    for (const lane of ['Recorded', 'People', 'Violations']) {
      await page.locator(`[data-lane=${lane}] i`).first().waitFor();
    }
    expect((await playAndSeek(page.locator('video'))).width).toBe(960);
    const start = await page.getByLabel('Start', { exact: true }).inputValue();
    const end = new Date(Date.parse(`${start}Z`) + 3000).toISOString().slice(0, 19);
    await page.getByLabel('End', { exact: true }).fill(end.replace(/:00$/, ''));
    await button('Export this range').click();
    const [download] = await Promise.all([page.waitForEvent('download'), link('Download').click()]);
    expect((await openVideo(await download.path())).seconds).toBeCloseTo(3, 0);
    const asOperator = { method: 'POST', token: await product.createToken('operator') };
    const body = { violationId: violation.id, faces: 'shown' };
    expect((await product.fetch('/api/v1/exports', { ...asOperator, body })).status).toBe(403);
  });

  test('a privacy mask is black in all that is shown or exported, earlier footage too, and hides people', async () => {
    const lower = {
      name: 'Street',
      mask: true,
      polygon: [
        [0, 0.4],
        [1, 0.4],
        [1, 1],
        [0, 1],
      ],
    };
    await product.send('PUT', `/cameras/${gate.id}/zones`, { zones: [lower] });
    expect((await product.get('/exports')).items).toEqual([]);
    const since = new Date().toISOString();
    await product.send('PATCH', `/cameras/${gate.id}`, { paused: false });
    const { socket } = await product.listen();
    const live = new Promise((resolve) => socket.emit('watch', [gate.id]).on('picture', resolve));
    const { items } = await product.send('POST', '/cameras/test', { cameraId: gate.id });
    const isMasked = (frame) => {
      const brightest = (top) =>
        Math.max(
          ...sampleColours(
            frame,
            [0, top * frame.height, frame.width, 0.3 * frame.height],
            20,
          ).flat(),
        );
      return brightest(0.5) < 10 && brightest(0.05) > 150;
    };
    const frames = [
      await readPicture((await live).jpeg, 4096),
      await readPicture(Buffer.from(items[0].video.picture.split(',')[1], 'base64'), 4096),
      await pictureAt(violation.snapshotUrl),
      ...(await framesOf(product.bytes(violation.clipUrl))),
      ...(await framesOf(product.export({ violationId: violation.id, faces: 'shown' }))),
    ];
    expect(frames.filter((frame) => !isMasked(frame))).toHaveLength(0);
    await expect.poll(() => Date.now() - Date.parse(since)).toBeGreaterThan(10_000);
    await product.send('PATCH', `/cameras/${gate.id}`, { paused: true });
    expect((await product.violationsOf(gate)).filter(({ startedAt }) => startedAt > since)).toEqual(
      [],
    );
    expect(
      await product.query((sql) => sql`SELECT FROM crops WHERE camera_id = ${gate.id}`),
    ).toHaveLength(0);

    await product.send('PUT', `/cameras/${gate.id}/zones`, { zones: [wholePicture()] });
    const range = `from=${new Date(Date.now() - 6000).toISOString()}&to=${new Date(Date.now() - 4000).toISOString()}`;
    const filmedUnderIt = await framesOf(
      product.bytes(`/api/v1/cameras/${gate.id}/recording?${range}`),
    );
    expect(filmedUnderIt.every(isMasked)).toBe(true);
  });

  test('a site can have its stored evidence blurred', async () => {
    const { id } = violation;
    const plain = await pictureAt(violation.snapshotUrl);
    await product.query(
      (sql) => sql`UPDATE violations SET blur_due = CASE WHEN id = ${id} THEN now() END`,
    );
    await link('Settings').click();
    await button('Edit Main site').click();
    await page.getByLabel('Blur faces in stored evidence').check();
    await page.getByRole('dialog').getByRole('button', { name: 'Save' }).click();
    const files = () =>
      readdirSync(join(product.dataDir, 'media'), { recursive: true }).filter((name) =>
        name.includes(id),
      );
    await expect
      .poll(
        async () =>
          (await product.query((sql) => sql`SELECT FROM violations WHERE snapshot_blurred`)).length,
      )
      .toBe(1);
    const stored = await readPicture(
      join(
        product.dataDir,
        'media',
        files().find((name) => name.endsWith('.jpg')),
      ),
      4096,
    );
    expect(detailIn(stored, faceOf(violation))).toBeLessThan(
      0.6 * detailIn(plain, faceOf(violation)),
    );
    const clip = readFileSync(
      join(
        product.dataDir,
        'media',
        files().find((name) => name.endsWith('.mp4')),
      ),
    );
    expect(clip.equals(await product.bytes(violation.clipUrl))).toBe(true);
    const refusal = await product.send('POST', '/exports', { violationId: id, faces: 'shown' });
    expect(refusal.message).toMatch(/all its evidence blurred/);

    await link('Violations').click();
    const older = (await product.violationsOf(gate)).filter(({ kind }) => kind === 'intrusion');
    await page
      .getByRole('button', { name: /Intrusion/ })
      .nth(older.findIndex((one) => one.id === id))
      .click();
    await button('Pin').click();
    await expect.poll(() => button('Erase').isDisabled()).toBe(true);
    await button('Pin').click();
    await button('Erase').click();
    await page
      .getByRole('dialog', { name: 'Erase this violation?' })
      .getByRole('button', { name: 'Erase' })
      .click();
    await expect.poll(files).toEqual([]);
    expect((await product.fetch(`/api/v1/violations/${id}`)).status).toBe(404);
  });

  test('an uploaded video gives its violations, and a playlist is not followed', async () => {
    await link('Uploads').click();
    const playlist = await saved(
      'list.mp4',
      `#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n${join(folder, 'a.ts')}\n#EXT-X-ENDLIST\n`,
    );
    await page.locator('input[type=file]').setInputFiles(playlist);
    await page.getByText('list.mp4 is not a video').waitFor();
    await page.locator('input[type=file]').setInputFiles(walker);
    await page.getByRole('progressbar').first().waitFor();
    await page.getByText('1 track, 1 violation').waitFor();
    await page.getByRole('button', { name: /No helmet/ }).click();
    await expect
      .poll(() =>
        page.getByRole('img', { name: /No helmet at/ }).evaluate((image) => image.naturalWidth),
      )
      .toBe(960);
    await button('Clip').click();
    expect((await playAndSeek(page.locator('video'))).seconds).toBeCloseTo(8, 0);
    expect(browser.faults).toEqual([]);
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
    expect((await cameras(['list'])).stdout).toMatch(/Berth +Dock +online/);
    await cameras(['remove', 'Berth']);
    expect(await cameraNamed('Berth')).toBeUndefined();
  });
});
