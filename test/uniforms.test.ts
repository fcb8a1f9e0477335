import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { wholePicture } from '@banksman/domain';
import { PALETTE, renderScene, SUBSTATION } from '@banksman/simulator';
import { shippedFile } from '@banksman/vision';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createAdmin, openBrowser, submit } from './harness/browser.ts';
import { expectRefusal, jsonOf, outputOf } from './harness/command.ts';
import { ffmpeg } from './harness/ffmpeg.ts';
import { Product } from './harness/product.ts';
import { scratchFolder } from './harness/scratch.ts';
import { simulatedCamera } from './harness/simulated.ts';

const folder = scratchFolder();
const at = (name) => join(folder, name);
const HOME = ['--data-dir', at('data')];
const NAME = 'Blue <i>overalls</i>';
const [BLUE, , GREEN] = PALETTE.overalls;

/** A near walker and a far one, both in work clothes and without an armband. */
function crew(...colours) {
  const walkers = colours.map((colour, nth) => ({
    outfit: { ...SUBSTATION.walkers[1].outfit, vest: null, shirt: colour, trousers: colour },
    enters: 1 + 2 * nth,
    lane: nth ? 360 : 470,
    facing: 1,
  }));
  return { name: 'Yard', seed: 21, seconds: 12, walkers };
}

async function photosOf(colour, name) {
  const video = await renderScene({ ...crew(colour, colour), seconds: 7 }, folder);
  await ffmpeg('-ss', '5', '-i', video, '-r', '2', '-frames:v', '3', at(`${name}-%d.jpg`));
  return [1, 2, 3].map((nth) => at(`${name}-${nth}.jpg`));
}

let product, source, browser, page, camera, uniform, blue, green;

beforeAll(async () => {
  [product, source, browser, blue, green] = await Promise.all([
    Product.start(at('data')),
    simulatedCamera(crew(BLUE, GREEN), folder),
    openBrowser(),
    photosOf(BLUE, 'blue'),
    photosOf(GREEN, 'green'),
  ]);
  page = browser.page;
  await createAdmin(page, product.link);
});
afterAll(() => Promise.all([browser?.close(), product?.stop(), source?.close()]));

const button = (name) => page.getByRole('button', { name, exact: true });
const shows = (text) => page.getByRole('status').getByText(text).waitFor();
const call = async (method, path, body, token) => {
  const response = await product.fetch(`/api/v1${path}`, { method, body, token });
  return [response.status, (await response.json().catch(() => ({}))).message];
};
const zonesAccepting = (name) => ({
  zones: [{ ...wholePicture(), rules: [{ type: 'wear', items: ['workwear'], uniforms: [name] }] }],
});

async function uploadAndMark(files, mark) {
  await page.locator('input[type=file]').setInputFiles(files);
  const unmarked = page.locator('.crop:not([data-mark])');
  await expect.poll(() => unmarked.count()).toBe(6);
  for (let left = 5; left >= 0; left--) {
    await unmarked.first().getByRole('button', { name: mark }).click();
    await expect.poll(() => unmarked.count()).toBe(left);
  }
}

test('an operator teaches a uniform from photos, and sees how well it is learnt', async () => {
  await page.getByRole('link', { name: 'Uniforms' }).click();
  await button('Teach a uniform').click();
  await submit(page, { Name: NAME });
  await page.getByRole('heading', { name: NAME }).waitFor();
  await uploadAndMark(blue, 'Our uniform');
  await shows('Needs 5 of ours and 5 others');
  await uploadAndMark(green, 'Not ours');
  await shows('Ready: 100% right');
  [uniform] = (await product.get('/uniforms')).items;
  expect(uniform).toMatchObject({ name: NAME, marked: { ours: 6, not_ours: 6 }, accuracy: 1 });
});

test('a wrong mark lowers the accuracy, and can be undone', async () => {
  await button('Marked').click();
  await page.locator('.crop[data-mark=ours]').getByText('Worn wrongly').first().click();
  await shows(/Ready: \d\d% right/);
  await button('Undo').click();
  await shows('Ready: 100% right');
  expect((await product.get('/uniforms')).items).toEqual([uniform]);
});

test('a file that is no photo, or shows nobody, is named with its cause', async () => {
  writeFileSync(at('notes.jpg'), 'Notes.');
  await sharp(blue[0]).resize(40).toFile(at('tiny.png'));
  await page.locator('input[type=file]').setInputFiles([at('notes.jpg'), at('tiny.png')]);
  await page.getByText(/notes.jpg: The file is not a JPEG.*tiny.png: Nobody's clothes/).waitFor();
});

test('a rule that accepts only that uniform flags other work clothes, with no restart', async () => {
  camera = await product.addCamera('Yard', source.url);
  await page.getByRole('link', { name: 'Cameras' }).click();
  await page.getByRole('link', { name: 'Zones of Yard' }).click();
  await page.getByLabel('Vest', { exact: true }).getByRole('checkbox').uncheck();
  await page.getByRole('checkbox', { name: 'Workwear' }).check();
  await page.getByRole('checkbox', { name: NAME }).check();
  await page.getByRole('checkbox', { name: 'Supervisor' }).check();
  await page.getByRole('group', { name: 'Supervisor' }).getByLabel('Alert after').fill('2');
  await button('Save').click();
  await page.getByText(/Rules: .*Supervisor/).waitFor();

  await page.getByRole('link', { name: 'Violations' }).click();
  await page.getByRole('listitem').getByText('Wrong workwear').first().waitFor();
  await page.getByRole('listitem').getByText('No supervisor').first().waitFor();
  const feet = (await product.violationsOf(camera))
    .filter(({ kind }) => kind === 'wrong_workwear')
    .map(({ box }) => box[1] + box[3]);
  expect(Math.max(...feet)).toBeLessThan(400);
  const exposed = (sql) =>
    sql`SELECT DISTINCT item || ' ' || verdict AS row FROM exposure`.values();
  await expect
    .poll(async () => (await product.query(exposed)).flat())
    .toEqual(expect.arrayContaining(['workwear worn', 'workwear missing', 'supervisor missing']));
});

test("the camera's people are offered, the least sure first, and their heads are not kept", async () => {
  const offered = async () =>
    (await product.get(`/uniforms/${uniform.id}/crops?view=unsure`)).items;
  await expect.poll(async () => (await offered()).length).toBeGreaterThan(1);
  const crops = await offered();
  const sureness = crops.map(({ chance }) => Math.abs(chance - 0.5));
  expect(sureness).toEqual(sureness.toSorted((a, b) => a - b));
  expect(crops[0].cameraName).toBe('Yard');

  const jpeg = Buffer.from(await (await product.fetch(crops[0].pictureUrl)).arrayBuffer());
  const [{ box }] = await product.query(
    (sql) => sql`SELECT box FROM crops WHERE id = ${crops[0].id}`,
  );
  const [left, top] = [box[0] + box[2] / 2, box[1] + 0.1 * box[3]].map(Math.round);
  const face = await sharp(jpeg).extract({ left, top, width: 4, height: 4 }).raw().toBuffer();
  expect([...face]).toEqual(Array(48).fill(expect.closeTo(128, -1)));
  expect(browser.faults).toEqual([]);
});

test('what would leave a rule without its uniform is refused', async () => {
  expect(await call('DELETE', `/uniforms/${uniform.id}`)).toEqual([
    400,
    expect.stringContaining('is in the rules of Yard'),
  ]);
  expect(await call('PUT', `/cameras/${camera.id}/zones`, zonesAccepting('Red'))).toEqual([
    400,
    expect.stringContaining('No uniform named Red has been taught'),
  ]);
  const viewer = await product.createToken('viewer');
  expect((await call('POST', `/uniforms/${uniform.id}/undo`, undefined, viewer))[0]).toBe(403);
});

test('scan takes a taught uniform, which is learnt again when another network is installed', async () => {
  await call('DELETE', `/cameras/${camera.id}`);
  writeFileSync(at('zones.json'), JSON.stringify(zonesAccepting(NAME)));
  const scan = ['scan', await renderScene(crew(BLUE, GREEN), folder), ...HOME];
  const taught = [...scan, '--zones', at('zones.json')];
  const onlyGreen = [{ kind: 'wrong_workwear', track: 2 }];
  expect((await jsonOf(...scan, '--require', 'workwear')).violations).toEqual([]);
  expect((await jsonOf(...taught)).violations).toMatchObject(onlyGreen);

  const other = shippedFile('grid-rcnn.onnx');
  await expectRefusal([...taught, '--model', other], /learnt with another workwear model/);
  const embedder = async () =>
    (await product.query((sql) => sql`SELECT embedder FROM uniforms`))[0];
  const before = await embedder();
  await outputOf('models', 'install', other, '--force', ...HOME);
  await expect.poll(embedder).not.toEqual(before);
  expect((await jsonOf(...taught)).violations).toMatchObject(onlyGreen);
});

test('a uniform that no rule names is forgotten from its page', async () => {
  await page.goto(`${product.origin}/uniforms/${uniform.id}`);
  await button(`Forget ${NAME}`).click();
  await button('Forget').click();
  await page.getByText('No uniforms yet').waitFor();
  expect((await product.get('/uniforms')).items).toEqual([]);
});
