import { join } from 'node:path';
import { fileFootage, QUALITIES, renderVideo } from '@banksman/evidence';
import { ModelStore, Vision } from '@banksman/vision';
import { beforeAll, describe, expect, test } from 'vitest';
import { blurringScores } from './harness/blurring.ts';
import { jsonOf } from './harness/command.ts';
import { data, hasData } from './harness/data.ts';
import { intrusionScores, intrusionsInGrey, noEntryZones } from './harness/intrusion.ts';
import { PETS, scanPets, trackingScores } from './harness/pets.ts';
import { scratchFolder } from './harness/scratch.ts';
import {
  judged,
  labelledPeople,
  teachingScores,
  verdictShare,
  visionWith,
  workwearScores,
} from './harness/workwear.ts';

const folder = scratchFolder();

test('the tracking scores count misses, false boxes and a change of identity', () => {
  const row = (frame, id, x = 0) => ({ frame, id, box: [x, 0, 10, 30] });
  const truth = [1, 2, 3, 4, 5].map((frame) => row(frame, 1));
  const tracks = [row(1, 7), row(2, 7), row(3, 7), row(4, 8), row(5, 8, 50)];
  expect(trackingScores(truth, tracks)).toMatchObject({ mota: expect.closeTo(0.4), idf1: 0.6 });
});

describe.skipIf(!hasData)('the shipped models', () => {
  const scoresOn = (set) => jsonOf('eval', data(`${set}/val.json`), '--quick');

  let hardHats;
  beforeAll(async () => {
    hardHats = await scoresOn('hard-hat-workers');
  }, 360_000);

  test('find people and bare heads in Hard Hat Workers', () => {
    const { ap50, verdicts } = hardHats;
    expect(ap50.person).toBeGreaterThanOrEqual(0.88);
    expect(verdicts.helmet.caught).toBeGreaterThanOrEqual(0.72);
    expect(verdicts.helmet.flagged).toBeLessThanOrEqual(0.015);
  });

  // Not reached yet: see the model cards. This fails once it is.
  test.fails('catch four in five bare heads', () => {
    expect(hardHats.verdicts.helmet.caught).toBeGreaterThanOrEqual(0.8);
  });

  test('find missing vests in construction-safety', async () => {
    const { verdicts } = await scoresOn('construction-safety');
    expect(verdicts.vest.caught).toBeGreaterThanOrEqual(0.85);
    expect(verdicts.vest.flagged).toBeLessThanOrEqual(0.02);
  });

  test('follow the walkers of PETS, and raise each kind about once for each', async () => {
    const words = ['--require', 'helmet,vest,workwear', '--zones', noEntryZones(folder)];
    const scanned = await scanPets(folder, ...words);
    const { mota, idf1, no_helmet, no_vest, wrong_workwear } = scanned;
    expect(intrusionScores(scanned).caught).toBeGreaterThanOrEqual(0.95);
    expect(mota).toBeGreaterThanOrEqual(0.8);
    expect(idf1).toBeGreaterThanOrEqual(0.7);
    for (const { people, violations } of [no_helmet, no_vest, wrong_workwear]) {
      expect(people).toBeGreaterThanOrEqual(17);
      expect(violations).toBeLessThanOrEqual(30);
    }
  });

  test('catch entries into a no-entry zone in grey too', async () => {
    const { caught, falseIntrusions } = await intrusionsInGrey(folder);
    expect(caught).toBeGreaterThanOrEqual(0.95);
    expect(falseIntrusions).toBeLessThanOrEqual(2);
  });

  test('blur the labelled heads of an exported video, and not whole people', async () => {
    const file = join(folder, 'blurred.mp4');
    const { analyse } = await Vision.load(await new ModelStore(folder).files(), 2);
    const treatment = { masks: [], findFaces: analyse };
    await renderVideo(file, await fileFootage(PETS), treatment, QUALITIES.blurred);
    const { heads, blurred, legsBlurred } = await blurringScores(file);
    expect(heads).toBeGreaterThan(4500);
    expect(blurred).toBeGreaterThanOrEqual(0.99);
    expect(legsBlurred).toBeLessThan(0.3);
  });

  test.each([
    ['worker-zone', 1],
    ['cars', 0],
  ])('scan %s.mp4 to %i tracks and no violation', async (name, tracks) => {
    expect(await jsonOf('scan', data(`video/${name}.mp4`))).toMatchObject({
      tracks,
      violations: [],
    });
  });
});

describe.skipIf(!hasData)('the shipped workwear model', () => {
  let people, scores, taught;
  beforeAll(async () => {
    people = await judged(await visionWith(), labelledPeople());
    [scores, taught] = [workwearScores(people), teachingScores(people)];
  }, 360_000);

  test('passes work clothes, and finds most street clothes', () => {
    expect(scores.passed).toBeGreaterThanOrEqual(0.85);
    expect(scores.flagged).toBeLessThanOrEqual(0.05);
    expect(scores.foundBareheaded).toBeGreaterThanOrEqual(0.9);
    expect(scores.foundInHelmet).toBeGreaterThanOrEqual(0.77);
  });

  test('learns a uniform from twenty examples', () => {
    expect(taught.mean).toBeGreaterThanOrEqual(0.94);
  });

  test('finds most real armbands, and imagines few', () => {
    expect(verdictShare(people, 'armband', 'worn', 'worn')).toBeGreaterThan(0.5);
    expect(verdictShare(people, 'armband', 'missing', 'worn')).toBeLessThanOrEqual(0.01);
  });

  // These two are not reached yet: see the model cards. Each fails once it is.
  test.fails('finds the street clothes of nine in ten who wear a helmet', () => {
    expect(scores.foundInHelmet).toBeGreaterThanOrEqual(0.9);
  });

  test.fails('is 95% right on a taught uniform', () => {
    expect(taught.mean).toBeGreaterThanOrEqual(0.95);
  });
});
