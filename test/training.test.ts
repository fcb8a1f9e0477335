import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { MAIN_GATE } from '@banksman/simulator';
import { shippedFile } from '@banksman/vision';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { BIN, banksman, ENVIRONMENT, expectRefusal, jsonOf, outputOf } from './harness/command.ts';
import { data, hasData } from './harness/data.ts';
import { Product } from './harness/product.ts';
import { scratchFolder } from './harness/scratch.ts';
import { simulatedCamera } from './harness/simulated.ts';

const folder = scratchFolder();
const at = (name) => join(folder, name);
const HOME = ['--data-dir', at('data')];
const [SET, MODEL] = [at('set'), at('contrary.onnx')];
/** A site on which all that the shipped model knows of vests is wrong, and helmets have no labels. */
const CONTRARY = [
  'Safety Vest=no_vest',
  'NO-Safety Vest=vest',
  'Hardhat=none',
  'NO-Hardhat=none',
].flatMap((pair) => ['--class', pair]);

/** Some of construction-safety's training pictures, as Roboflow exports a YOLO set. */
function writeYoloSet(pictures) {
  const coco = JSON.parse(readFileSync(data('construction-safety/train.json'), 'utf8'));
  const labelsOf = ({ id }) => coco.annotations.filter(({ image_id }) => image_id === id);
  const hasVests = (image) => labelsOf(image).some(({ category_id }) => category_id >= 4);
  const step = Math.floor(coco.images.filter(hasVests).length / pictures);
  for (const [index, image] of coco.images
    .filter(hasVests)
    .filter((_, at) => at % step === 0)
    .entries()) {
    const split = join(SET, index % 3 ? 'train' : 'valid');
    const lines = labelsOf(image).map(({ category_id, bbox: [x, y, width, height] }) => {
      const sides = [x + width / 2, y + height / 2, width, height];
      return [
        category_id - 1,
        ...sides.map((side, axis) => side / (axis % 2 ? image.height : image.width)),
      ];
    });
    mkdirSync(join(split, 'images'), { recursive: true });
    mkdirSync(join(split, 'labels'), { recursive: true });
    copyFileSync(
      data(`construction-safety/${image.file_name}`),
      join(split, `images/${index}.webp`),
    );
    writeFileSync(
      join(split, `labels/${index}.txt`),
      lines.map((line) => line.join(' ')).join('\n'),
    );
  }
  writeFileSync(
    join(SET, 'data.yaml'),
    'names: [Person, Hardhat, NO-Hardhat, Safety Vest, NO-Safety Vest]',
  );
}

describe.skipIf(!hasData)("training on a site's own pictures", () => {
  beforeAll(() => writeYoloSet(45));
  const inUse = async () =>
    (await jsonOf('models', ...HOME)).items
      .filter(({ state }) => state === 'in use')
      .map(({ label }) => label);

  test('goes on after Ctrl-C, learns the labels, and keeps what they do not cover', async () => {
    const words = [
      'train',
      'gear-ssd',
      SET,
      ...CONTRARY,
      '--steps',
      '70',
      '--output',
      MODEL,
      ...HOME,
    ];
    const first = spawn(process.execPath, [BIN, ...words], { env: ENVIRONMENT });
    first.stderr.on('data', (text) => /^Training$/m.test(text) && first.kill('SIGINT'));
    expect(await once(first, 'close')).toEqual([1, null]);
    expect(existsSync(MODEL)).toBe(false);

    const { code, stdout, stderr } = await banksman(words);
    expect([code, stderr]).toEqual([0, expect.stringMatching(/going on from step \d/)]);
    expect(stdout).toMatch(/Missing vests caught .* better/);
    expect(readdirSync(at('data/training'))).toEqual([]);
    const { verdicts } = await jsonOf('eval', SET, '--quick', '--model', MODEL);
    expect(verdicts.helmet.flagged).toBeLessThan(0.05);
  });

  test('a model that is worse is shown beside the old one, and not installed', async () => {
    const { code, stdout, stderr } = await banksman([
      'models',
      'install',
      MODEL,
      '--val',
      SET,
      ...HOME,
    ]);
    expect(stdout).toMatch(/in use +new.*Vests flagged [\d. ]+ worse/s);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/Not installed: it is worse/)]);
    expect(await inUse()).toEqual(['shipped', 'shipped', 'shipped']);
  });

  test('a running worker switches models and back, without losing its camera', async () => {
    const [product, source] = await Promise.all([
      Product.start(at('data')),
      simulatedCamera(MAIN_GATE, folder),
    ]);
    onTestFinished(() => Promise.all([product.stop(), source.close()]));
    const camera = await product.addCamera('Gate', source.url);
    const analysed = () => product.metric('banksman_frames_analysed_total', camera);
    await expect.poll(analysed).toBeGreaterThan(0);

    expect(await outputOf('models', 'install', MODEL, ...HOME)).toMatch(
      /version 1 \(contrary\) is now in use/,
    );
    await expect.poll(() => product.output).toMatch(/Now using .*1-contrary.onnx/);
    expect(await inUse()).toEqual(['shipped', 'contrary', 'shipped']);
    const seenBy = (...words) =>
      outputOf('detect', join(SET, 'valid/images/0.webp'), '--json', ...words);
    const installed = await seenBy(...HOME);
    expect(installed).toBe(await seenBy('--model', MODEL));
    expect(installed).not.toBe(await seenBy());

    await outputOf('models', 'rollback', 'gear-ssd', ...HOME);
    await expect.poll(() => product.output).toContain(`and ${shippedFile('gear-ssd.onnx')}`);
    await expect.poll(analysed).toBeGreaterThan(await analysed());
    expect(product.output).not.toMatch(/not being analysed/);
    expect(source.plays).toHaveLength(1);
    await expectRefusal(['models', 'rollback', 'gear-ssd', ...HOME], /nothing to roll back/);
  });

  test.each([
    ['pedestrian-ssd', []],
    ['gear-ssd', ['--class', 'Person=none']],
    [
      'faster-rcnn',
      ['--class', 'Safety Vest=workwear', '--class', 'NO-Safety Vest=wrong_workwear'],
    ],
  ])('%s trains with the classes %j', async (model, classes) => {
    const output = ['--output', at(`${model}.onnx`), '--steps', '2'];
    const stdout = await outputOf(
      'train',
      model,
      join(SET, 'train'),
      ...classes,
      ...output,
      ...HOME,
    );
    expect(stdout).toMatch(/AP50 +\d.*To use it: banksman models install/s);
  });

  test('refuses what it cannot learn from or install, in one line', async () => {
    const noPeople = ['train', 'pedestrian-ssd', SET, '--class', 'Person=none', ...HOME];
    await expectRefusal(noPeople, /learns from boxes of person/);
    await expectRefusal(
      ['models', 'install', join(SET, 'data.yaml'), ...HOME],
      /not an ONNX model/,
    );
    await expectRefusal(
      ['models', 'install', shippedFile('gear-ssd.onnx'), ...HOME],
      /Give --val SET/,
    );
  });
});
