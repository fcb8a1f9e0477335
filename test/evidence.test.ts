import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAYS, sampleColours, wholePicture } from '@banksman/domain';
import { readPicture } from '@banksman/pictures';
import { openVideo, readVideo } from '@banksman/video';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createAdmin, openBrowser, playAndSeek } from './harness/browser.ts';
import { bareHead, H264, made } from './harness/footage.ts';
import { Product } from './harness/product.ts';
import { scratchFolder } from './harness/scratch.ts';
import { MEDIAMTX, startMediamtx } from './harness/servers.ts';

const folder = scratchFolder();
const LOGIN = { user: 'admin', pass: 'p@ss#007' };

/** The mean step in brightness between neighbouring points of a box. */
function detailIn(frame, box) {
  const levels = sampleColours(frame, box, 12).map(([, green]) => green);
  return (
    levels.reduce((sum, level, at) => sum + Math.abs(level - (levels[at - 12] ?? level)), 0) /
    levels.length
  );
}

describe.skipIf(!MEDIAMTX)('zones and evidence', () => {
  let server, product, browser, page, walker, gate;
  const button = (name) => page.getByRole('button', { name, exact: true });
  const link = (name) => page.getByRole('link', { name, exact: true });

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

  beforeAll(async () => {
    walker = await bareHead(folder);
    const sub = await made(folder, 'sub.ts', '-i', walker, '-s', '640x360', ...H264);
    server = await startMediamtx(folder, { main: { loop: walker }, sub: { loop: sub } }, LOGIN);
    product = await Product.start(join(folder, 'data'));
    const [url, subUrl] = ['main', 'sub'].map((path) => `rtsp://${server.address}/${path}`);
    gate = await product.addCamera('Gate', url, { subUrl, user: LOGIN.user, password: LOGIN.pass });
    browser = await openBrowser();
    page = browser.page;
    await createAdmin(page, product.link);
  });

  afterAll(async () => {
    await Promise.all([browser?.close(), product?.stop()]);
    await server?.close();
  });

  test('a drawn zone raises intrusions, and only in its hours', async () => {
    await link('Cameras').click();
    await page.getByText(/Sub stream, 640×360/).waitFor();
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
    // Only three days from today, which is not now in any time zone.
    const helmet = page.getByRole('group', { name: 'Helmet' });
    await helmet.getByRole('button', { name: 'Always. Set hours' }).click();
    const day = DAYS[(new Date().getUTCDay() + 2) % 7];
    for (const other of DAYS.filter((one, index) => index < 5 !== (one === day))) {
      await helmet.getByRole('button', { name: other }).click();
    }
    await button('Save').click();
    await page.getByText('Rules: Helmet, Vest, No entry, Helmet at set hours').waitFor();
    const [, pit] = (await product.get(`/cameras/${gate.id}`)).zones;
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
    await expect.poll(() => Date.now() - Date.parse(since)).toBeGreaterThan(12_000);
    await product.send('PATCH', `/cameras/${gate.id}`, { paused: true });
    expect((await product.violationsOf(gate)).filter(({ startedAt }) => startedAt > since)).toEqual(
      [],
    );
    expect(
      await product.query((sql) => sql`SELECT FROM crops WHERE camera_id = ${gate.id}`),
    ).toHaveLength(0);

    await product.send('PUT', `/cameras/${gate.id}/zones`, { zones: [wholePicture()] });
    const range = `from=${new Date(Date.now() - 5000).toISOString()}&to=${new Date(Date.now() - 3000).toISOString()}`;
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
      `#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n${join(folder, 'sub.ts')}\n#EXT-X-ENDLIST\n`,
    );
    await page.locator('input[type=file]').setInputFiles(playlist);
    await page.getByText('list.mp4 is not a video').waitFor();
    const progress = page.getByRole('progressbar').waitFor();
    await page.route('**/uploads?*', (route) => progress.then(() => route.continue()));
    await page.locator('input[type=file]').setInputFiles(walker);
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
});
