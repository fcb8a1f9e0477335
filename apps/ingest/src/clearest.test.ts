import { expect, test } from 'vitest';
import { Clearest } from './clearest.ts';

const SIZE = { width: 8, height: 8 };
const frame = { ...SIZE, source: SIZE, pixels: new Uint8Array(192) };
const names = ['no_helmet', 'no_vest'].map((kind) => ({ track: 1, zone: 'Yard', kind }));

test('the first frame is sent at once and the clearest at the end, once for both violations', async () => {
  const clearest = new Clearest();
  const sent = [];
  for (const [time, clarity] of [10, 30, 50, 20, 52].entries()) {
    const glimpses = names.map((name) => ({ ...name, box: [0, 0, 1, 1], clarity }));
    await clearest.consider(frame, time, glimpses, true);
    sent.push(clearest.take(names.map((name) => ({ ...name, last: time, ended: time === 4 }))));
  }
  expect(
    sent.map((snapshots) => snapshots.map(({ time, glimpses }) => [time, glimpses.length])),
  ).toEqual([[[0, 2]], [], [], [], [[2, 2]]]);
});
