import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { byItem, overlap } from '@banksman/domain';
import { MAIN_GATE, renderScene, rightAnswer, SCENES, SUBSTATION } from '@banksman/simulator';
import { openVideo } from '@banksman/video';
import sharp from 'sharp';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openBrowser } from './harness/browser.ts';
import { banksman, expectRefusal, jsonOf } from './harness/command.ts';
import { ffmpeg } from './harness/ffmpeg.ts';
import { scratchFolder } from './harness/scratch.ts';

const folder = scratchFolder();
const at = (name) => join(folder, name);
const write = (name, content) => {
  writeFileSync(at(name), typeof content === 'string' ? content : JSON.stringify(content));
  return at(name);
};
const video = at('gate.mp4');
const picture = at('gate.png');

beforeAll(async () => {
  await ffmpeg('-i', await renderScene({ ...MAIN_GATE, seconds: 11 }, folder), '-c', 'copy', video);
  await ffmpeg('-ss', '6.8', '-i', video, '-frames:v', '1', picture);
});

describe('scan', () => {
  test.each(SCENES.filter(({ zones }) => !zones))(
    'gives the right answer of $name',
    async (scene) => {
      const answer = rightAnswer(scene);
      const result = await jsonOf('scan', await renderScene(scene, folder));
      expect(result).toMatchObject({ seconds: scene.seconds, tracks: answer.tracks });
      expect(result.violations.map(({ kind }) => kind)).toEqual(
        answer.violations.map(({ kind }) => kind),
      );
      for (const [index, { start, end }] of answer.violations.entries()) {
        expect(Math.abs(result.violations[index].start - start)).toBeLessThan(1.5);
        expect(Math.abs(result.violations[index].end - end)).toBeLessThan(1.5);
      }
    },
  );

  test('finds the visitor in street clothes, and the two who work without a supervisor', async () => {
    const zones = write('substation.json', { zones: SUBSTATION.zones });
    const result = await jsonOf('scan', await renderScene(SUBSTATION, folder), '--zones', zones);
    const [, , , visitor, first] = SUBSTATION.walkers;
    expect(result).toMatchObject({
      tracks: 6,
      violations: [
        { kind: 'wrong_workwear', track: 4, start: expect.closeTo(visitor.enters + 1, -0.5) },
        { kind: 'no_supervisor', track: 5, start: expect.closeTo(first.enters + 1, -0.5) },
      ],
    });
  });

  test("prints a summary, and writes the annotated video and the tracks by the source's frames", async () => {
    const { stdout } = await banksman([
      'scan',
      video,
      '--annotate',
      at('out.mp4'),
      '--mot',
      at('mot.txt'),
    ]);
    expect(stdout).toMatch(/2 tracks, 1 violation\n +0:00:0[56] to 0:00:10 +No helmet +track 2/);
    expect(await openVideo(at('out.mp4'))).toMatchObject({ codec: 'h264', seconds: 11 });
    const rows = readFileSync(at('mot.txt'), 'utf8')
      .trim()
      .split('\n')
      .map((row) => row.split(',').map(Number));
    const { people } = await jsonOf('detect', picture);
    const boxes = rows.filter(([frame]) => frame === 69).map((row) => row.slice(2, 6));
    expect(boxes).toHaveLength(2);
    for (const box of boxes) {
      expect(Math.max(...people.map((person) => overlap(person.box, box)))).toBeGreaterThan(0.8);
    }
    expect(rows.filter(([frame]) => frame === 70)).toHaveLength(2);
  });

  test('follows --require and --zones', async () => {
    const kinds = async (...words) =>
      (await jsonOf('scan', video, ...words)).violations.map(({ kind }) => kind);
    const polygon = [
      [0, 0.75],
      [1, 0.75],
      [1, 1],
      [0, 1],
    ];
    const zones = (zone) =>
      write(
        'zones.json',
        `\uFEFF${JSON.stringify({ zones: [{ name: 'Near', polygon, ...zone }] })}`,
      );
    expect(await kinds('--require', 'Vest')).toEqual([]);
    expect(await kinds('--zones', zones({ rules: [{ type: 'no_entry' }] }))).toEqual(['intrusion']);
    expect(await kinds('--zones', zones({ ignore: true }))).toEqual([]);
  });

  // A known fault, listed in the model cards. This fails once the model is right.
  test.fails('a navy shirt and navy trousers under a vest are street clothes too', async () => {
    expect((await jsonOf('scan', video, '--require', 'workwear')).violations).toHaveLength(2);
  });

  test("gives boxes in a large source's pixels", async () => {
    await ffmpeg('-i', video, '-vf', 'scale=1920:1080', '-preset', 'ultrafast', at('large.mkv'));
    const [[small], [large]] = [
      (await jsonOf('scan', video)).violations,
      (await jsonOf('scan', at('large.mkv'))).violations,
    ];
    expect(large.box[3] / small.box[3]).toBeCloseTo(2, 0);
    expect(large.box[1] / small.box[1]).toBeCloseTo(2, 0);
  });

  test('gives what it can of a file that is cut short, and fails', async () => {
    await ffmpeg('-i', video, '-c', 'copy', '-movflags', 'faststart', at('whole.mp4'));
    const whole = readFileSync(at('whole.mp4'));
    writeFileSync(at('cut.mp4'), whole.subarray(0, whole.length / 3));
    const { code, stdout, stderr } = await banksman(['scan', at('cut.mp4'), '--json']);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^\S+ is damaged or cut short.*\n$/)]);
    expect(JSON.parse(stdout)).toMatchObject({ tracks: 1, seconds: expect.closeTo(3.5, -0.3) });
  });

  test('refuses bad input in one line', async () => {
    await expectRefusal(['scan', at('none.mp4')], /none.mp4 does not exist/);
    await expectRefusal(
      ['scan', write('notes.txt', 'Notes. '.repeat(500))],
      /notes.txt is not a video/,
    );
    await expectRefusal(['scan', picture], /gate.png is not a video/);
    await expectRefusal(['scan', video, '--require', 'gloves'], /Cannot require "gloves"/);
    await expectRefusal(['scan', video, '--annotate', video], /would replace the input/);
    const inPixels = {
      name: 'Pit',
      polygon: [
        [0, 0],
        [640, 0],
        [640, 360],
      ],
      ignore: true,
    };
    await expectRefusal(
      ['scan', video, '--zones', write('bad.json', { zones: [inPixels] })],
      /fractions/,
    );
  });
});

describe('detect', () => {
  const byHeight = (people) => people.toSorted((a, b) => a.box[3] - b.box[3]);

  test('follows the contract', async () => {
    const result = await jsonOf('detect', picture);
    expect(result).toMatchObject({ file: picture, width: 960, height: 540 });
    const rest = {
      box: expect.any(Array),
      score: expect.any(Number),
      armband: 'missing',
    };
    expect(byHeight(result.people)).toEqual([
      { helmet: 'worn', vest: 'worn', workwear: expect.stringMatching(/worn|missing/), ...rest },
      { helmet: 'missing', vest: 'worn', workwear: 'missing', ...rest },
    ]);
    expect(
      result.detections
        .map(({ label }) => label)
        .sort()
        .join(),
    ).toMatch(/^helmet,no_helmet,person,person,vest,vest,(wrong_)?workwear,wrong_workwear$/);
    expect((await jsonOf('detect', picture, '--min-score', '1')).people).toEqual([]);
  });

  test("turns a large photo upright, and gives boxes in the photo's pixels", async () => {
    await sharp(await sharp(picture).resize(4800).toBuffer())
      .rotate(-90)
      .withMetadata({ orientation: 6 })
      .toFile(at('turned.jpg'));
    const [plain, turned] = [
      await jsonOf('detect', picture),
      await jsonOf('detect', at('turned.jpg')),
    ];
    expect(turned).toMatchObject({ width: 4800, height: 2700 });
    const expected = byHeight(plain.people)
      .at(-1)
      .box.map((value) => value * 5);
    expect(overlap(byHeight(turned.people).at(-1).box, expected)).toBeGreaterThan(0.75);
  });

  test('does not judge a vest in a grey picture, nor anything on someone too small', async () => {
    await sharp(picture).greyscale().toColourspace('b-w').toFile(at('grey.png'));
    await sharp(picture).resize(200).toFile(at('small.png'));
    expect((await jsonOf('detect', at('grey.png'))).people).toMatchObject([
      { vest: 'unknown', workwear: 'unknown', armband: 'unknown' },
      { vest: 'unknown', workwear: 'unknown', armband: 'unknown' },
    ]);
    const unjudged = byItem(() => 'unknown');
    expect((await jsonOf('detect', at('small.png'))).people).toMatchObject([unjudged, unjudged]);
  });

  test('goes on past a bad picture in a folder, and annotates the rest', async () => {
    mkdirSync(at('photos/more'), { recursive: true });
    write('photos/a.jpg', 'Not a picture.');
    await sharp(picture).toFile(at('photos/b.JPG'));
    await sharp(picture).ensureAlpha().toFile(at('photos/more/b.png'));
    const { code, stdout, stderr } = await banksman([
      'detect',
      at('photos'),
      '--annotate',
      at('drawn'),
    ]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^\S+a.jpg is not a JPEG.*\n$/)]);
    expect(stdout).toMatch(/2 pictures: 4 people, 2 without a helmet\n$/);
    expect(readdirSync(at('drawn')).sort()).toEqual(['b.annotated-2.jpg', 'b.annotated.jpg']);
  });
});

describe('eval', () => {
  test('counts a labelled person who is not found as not caught', async () => {
    const { people } = await jsonOf('detect', picture);
    const bare = [people.find(({ helmet }) => helmet === 'missing').box, [10, 300, 60, 150]];
    const labels = write('labels.json', {
      images: [{ id: 1, file_name: 'gate.png' }],
      categories: [{ id: 7, name: 'Person' }],
      annotations: bare.map((bbox) => ({
        image_id: 1,
        category_id: 7,
        bbox,
        attributes: { helmet: 'missing' },
      })),
    });
    expect((await jsonOf('eval', labels)).verdicts.helmet).toMatchObject({
      caught: 0.5,
      flagged: null,
    });
    expect((await banksman(['eval', labels])).stdout).toMatch(
      /Bare heads caught +50.0% +2 +1 +0 +0 +1/,
    );
  });

  test('adds rows for spoilt pictures and groups, and writes a page of the mistakes', async () => {
    const { people } = await jsonOf('detect', picture);
    const group = '<img src=x onerror=alert(1)>';
    const labels = write('wrong.json', {
      images: [{ id: 1, file_name: 'gate.png' }],
      categories: [{ id: 1, name: 'worker' }],
      annotations: people.map(({ box }) => ({
        image_id: 1,
        category_id: 1,
        bbox: box,
        attributes: { helmet: 'worn', vest: 'worn', group },
      })),
    });
    const { conditions } = await jsonOf('eval', labels, '--html', at('report.html'));
    expect(conditions.map(({ name }) => name)).toEqual([
      'Grey pictures',
      'JPEG at quality 15',
      group,
    ]);
    expect(conditions[0].verdicts.vest.labelled.worn.unknown).toBe(2);

    const { page, faults, close } = await openBrowser();
    onTestFinished(close);
    await page.setContent(readFileSync(at('report.html'), 'utf8'));
    await page.getByRole('cell', { name: group }).waitFor();
    await page.getByRole('img', { name: 'Precision against recall for person' }).waitFor();
    const mistake = page.getByRole('img', { name: /Helmets flagged: score/ });
    expect(await mistake.evaluate((image) => image.naturalWidth)).toBe(320);
    expect(faults).toEqual([]);
  });

  test('refuses bad labels in one line', async () => {
    await expectRefusal(['eval', write('broken.json', '{"images":')], /broken.json is not JSON/);
    await expectRefusal(['eval', write('other.json', { pictures: [] })], /not a COCO file: images/);
    const labels = {
      images: [{ id: 1, file_name: 'gone.jpg' }],
      categories: [{ id: 1, name: 'person' }],
      annotations: [],
    };
    await expectRefusal(['eval', write('gone.json', labels)], /gone.jpg does not exist/);
  });
});
