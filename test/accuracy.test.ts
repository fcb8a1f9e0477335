import { describe, expect, test } from 'vitest';
import { jsonOf } from './harness/command.ts';
import { data, hasData } from './harness/data.ts';

describe.skipIf(!hasData)('the shipped models', () => {
  test('find people and bare heads in Hard Hat Workers', async () => {
    const { ap50, verdicts } = await jsonOf('eval', data('hard-hat-workers/val.json'));
    expect(ap50.person).toBeGreaterThanOrEqual(0.82);
    expect(verdicts.helmet.caught).toBeGreaterThanOrEqual(0.72);
    expect(verdicts.helmet.flagged).toBeLessThanOrEqual(0.02);
  });

  test('find missing vests in construction-safety', async () => {
    const { verdicts } = await jsonOf('eval', data('construction-safety/val.json'));
    expect(verdicts.vest.caught).toBeGreaterThanOrEqual(0.85);
    expect(verdicts.vest.flagged).toBeLessThanOrEqual(0.08);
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
