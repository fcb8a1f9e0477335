import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { overlap } from '@banksman/domain';
import sharp from 'sharp';
import { beforeAll, describe, expect, test } from 'vitest';
import { jsonOf, outputOf } from './harness/command.ts';
import { data, hasData } from './harness/data.ts';
import { ffmpeg } from './harness/ffmpeg.ts';
import { hardCases, readValidation } from './harness/hard-cases.ts';
import { PETS } from './harness/pets.ts';
import { scratchFolder } from './harness/scratch.ts';

const folder = scratchFolder();
const at = (name) => join(folder, name);
const kindsOf = ({ violations }) => violations.map(({ kind }) => kind).sort();
const X264 = ['-c:v', 'libx264', '-preset', 'ultrafast', '-crf', '20', '-pix_fmt', 'yuv420p'];

/** A video of one picture, through a filter. */
async function filmed(name, picture, seconds, filter = 'null') {
  await ffmpeg(
    '-loop',
    '1',
    '-r',
    '5',
    '-t',
    `${seconds}`,
    '-i',
    picture,
    '-vf',
    filter,
    ...X264,
    at(name),
  );
  return at(name);
}

describe.skipIf(!hasData)('gear that is easy to misread', () => {
  let groups;
  beforeAll(async () => {
    const { conditions } = await jsonOf('eval', hardCases(folder), '--quick');
    groups = Object.fromEntries(conditions.map(({ name, verdicts }) => [name, verdicts]));
  });

  test.each([
    ['A helmet in the hand or nearby', 'helmet', 0],
    ["A neighbour's helmet in the box", 'helmet', 0.1],
    ['Caps and soft hats', 'helmet', 0.2],
    ['Bright clothes that are not hi-vis', 'vest', 0.3],
  ])('%s does not pass as a worn %s', (group, item, most) => {
    expect(groups[group][item].passed).toBeLessThanOrEqual(most);
    expect(groups[group][item].caught).toBeGreaterThanOrEqual(0.5);
  });

  // A known fault, listed in the model cards. This fails once the model is right.
  test.fails('a shopper in a yellowish hat raises no_helmet with the others', async () => {
    const result = await jsonOf('scan', data('video/store-aisle.mp4'), '--require', 'helmet');
    expect(kindsOf(result)).toEqual(Array(3).fill('no_helmet'));
  });
});

describe.skipIf(!hasData)('far and near', () => {
  /** Three walkers with no gear, 75 to 89 px tall. */
  const WALKERS = [
    [499, 158, 31, 75],
    [258, 219, 33, 89],
    [633, 242, 42, 81],
  ];
  const walkers = at('walkers.png');
  beforeAll(() => ffmpeg('-i', PETS, '-frames:v', '1', walkers));

  const expectWalkers = (people, left, top, verdicts) => {
    for (const [x, y, width, height] of WALKERS) {
      const box = [x + left, y + top, width, height];
      expect(people.find((person) => overlap(person.box, box) > 0.5)).toMatchObject(verdicts);
    }
  };

  test('a distant bare head is unknown, and the user is told why', async () => {
    await sharp(walkers).resize(330).toFile(at('distant.png'));
    const { people } = await jsonOf('detect', at('distant.png'));
    expect(people.map(({ helmet, vest }) => [helmet, vest])).toEqual(
      Array(3).fill(['unknown', 'unknown']),
    );
    expect(await outputOf('detect', at('distant.png'))).toContain('3 people, 3 too far to judge');
  });

  test.each([
    [1920, 1080],
    [3840, 2160],
  ])('people 80 px tall raise both kinds in a video of %i×%i', async (width, height) => {
    const far = at(`far-${width}.mp4`);
    await ffmpeg(
      '-i',
      PETS,
      '-t',
      '3',
      '-vf',
      `pad=${width}:${height}:1000:400:gray`,
      ...X264,
      far,
    );
    const { violations } = await jsonOf('scan', far);
    expect(kindsOf({ violations })).toEqual([
      ...Array(3).fill('no_helmet'),
      ...Array(3).fill('no_vest'),
    ]);
    expect(violations.every(({ box }) => box[0] > 1000 && box[3] > 60 && box[3] < 110)).toBe(true);
  });

  test('finds and judges people 80 px tall in a 20-megapixel photo that was taken sideways', async () => {
    const margins = { left: 3000, top: 2000, right: 1704, bottom: 1072, background: '#776' };
    const whole = await sharp(walkers).extend(margins).raw().toBuffer();
    await sharp(whole, { raw: { width: 5472, height: 3648, channels: 3 } })
      .rotate(-90)
      .withMetadata({ orientation: 6 })
      .jpeg({ quality: 92 })
      .toFile(at('drone.jpg'));
    const { width, people } = await jsonOf('detect', at('drone.jpg'));
    expect(width).toBe(5472);
    expectWalkers(people, 3000, 2000, { helmet: 'missing', vest: 'missing' });
  });

  test('a portrait close-up is one person', async () => {
    const { images, annotations } = readValidation('construction-safety');
    const labelsOf = (image) => annotations.filter(({ image_id }) => image_id === image.id);
    const portraits = images.filter((image) => {
      const [people, helmets] = [1, 2].map((id) =>
        labelsOf(image).filter((one) => one.category_id === id),
      );
      return people.length === 1 && helmets.length === 1 && helmets[0].bbox[2] > 0.25 * image.width;
    });
    expect(portraits.length).toBeGreaterThan(2);
    for (const { file_name } of portraits.slice(0, 3)) {
      await sharp(file_name).resize(3000).toFile(at('portrait.jpg'));
      expect((await jsonOf('detect', at('portrait.jpg'))).people).toMatchObject([
        { helmet: 'worn' },
      ]);
    }
  });
});

describe.skipIf(!hasData)('what a camera does over a day', () => {
  const visitor = at('visitor.png');
  const BOTH = ['no_helmet', 'no_vest'];
  beforeAll(() => ffmpeg('-i', PETS, '-frames:v', '1', '-vf', 'crop=240:200:160:160', visitor));

  /** Machines, cones and ground, with nobody labelled in them. */
  const emptySites = () => {
    const { images, annotations } = readValidation('site-clutter');
    return images.filter(({ id }) => annotations.every(({ image_id }) => image_id !== id));
  };

  test('cones and parked machines are never tracks', async () => {
    const stills = emptySites().flatMap(({ file_name }) => [`file '${file_name}'`, 'duration 1']);
    writeFileSync(at('stills.txt'), stills.join('\n'));
    const input = ['-f', 'concat', '-safe', '0', '-i', at('stills.txt')];
    await ffmpeg(...input, '-vf', 'scale=640:480,fps=5', ...X264, at('stills.mp4'));
    const { seconds, tracks } = await jsonOf('scan', at('stills.mp4'));
    expect([seconds > 20, tracks]).toEqual([true, 0]);
  });

  test('rain, shake and flickering light raise nothing', async () => {
    const storm = [
      'scale=700:520',
      'crop=640:480:30+25*sin(7*t):20+15*cos(11*t)',
      'noise=alls=40:allf=t',
      'eq=brightness=0.2*sin(5*t):eval=frame',
    ];
    const video = await filmed('storm.mp4', emptySites()[0].file_name, 8, storm.join());
    expect(await jsonOf('scan', video)).toMatchObject({ tracks: 0, violations: [] });
  });

  test('someone who stands still, and is hidden twice, raises each kind once and for the whole time', async () => {
    const hidden = "drawbox=color=gray:t=fill:enable='between(t,8,9.5)+between(t,15,16)'";
    const result = await jsonOf('scan', await filmed('standing.mp4', visitor, 30, hidden));
    expect([result.tracks, kindsOf(result)]).toEqual([1, BOTH]);
    expect(result.violations.every(({ start, end }) => start < 2 && end > 28)).toBe(true);
  });

  test('a poster of a person is silenced by an ignored zone', async () => {
    const polygon = [
      [0.3, 0.5],
      [0.7, 0.5],
      [0.7, 0.9],
      [0.3, 0.9],
    ];
    writeFileSync(
      at('zones.json'),
      JSON.stringify({ zones: [{ name: 'Poster', polygon, ignore: true }] }),
    );
    const video = await filmed('poster.mp4', visitor, 4);
    expect(kindsOf(await jsonOf('scan', video))).toEqual(BOTH);
    expect(kindsOf(await jsonOf('scan', video, '--zones', at('zones.json')))).toEqual([]);
  });

  test('an infrared picture raises no_helmet, and never no_vest', async () => {
    await ffmpeg('-i', PETS, '-t', '3', '-vf', 'hue=s=0', ...X264, at('night.mp4'));
    expect([...new Set(kindsOf(await jsonOf('scan', at('night.mp4'))))]).toEqual(['no_helmet']);
  });
});
