import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Ledger } from './ledger.ts';
import { wholePicture, zoneSchema } from './zone.ts';

const SIZE = { width: 100, height: 100 };
const VERDICTS = { w: 'worn', m: 'missing', u: 'unknown' };
const total = (rows) => rows.reduce((sum, { seconds }) => sum + seconds, 0);

/** Plays one track's helmet at five frames a second: worn, missing, unknown, or `-` for hidden. */
function play(
  frames,
  {
    zones = [wholePicture(['helmet'])],
    box = [10, 10, 20, 50],
    from = 0,
    drainEvery = Infinity,
  } = {},
) {
  const ledger = new Ledger(zones);
  const drained = [];
  for (const [index, letter] of [...frames].entries()) {
    const person = {
      track: 1,
      box,
      score: 1,
      verdicts: { helmet: VERDICTS[letter], vest: 'unknown' },
    };
    ledger.record(from + index / 5, SIZE, letter === '-' ? [] : [person], [1]);
    if ((index + 1) % drainEvery === 0) {
      drained.push(ledger.drain());
    }
  }
  drained.push(ledger.drain());
  const all = (name) => drained.flatMap((entries) => entries[name]);
  return { breaches: all('breaches'), exposure: all('exposure'), coverage: all('coverage') };
}

test('a breach becomes a violation only after the grace time', () => {
  expect(play('wmmmmmw').breaches).toEqual([]);
  expect(play('mmmmwmmmmw').breaches).toEqual([]);
  expect(play('wmmmmmm').breaches).toMatchObject([
    { kind: 'no_helmet', start: 0, last: 1.2, ended: false },
  ]);
});

test('unknown raises nothing and is not counted as worn', () => {
  expect(play('u'.repeat(26))).toMatchObject({
    breaches: [],
    exposure: [{ verdict: 'unknown', seconds: expect.closeTo(5) }],
  });
});

test('a short occlusion is bridged, and a long one ends the violation when it was last seen', () => {
  expect(play(`mmmmmm${'-'.repeat(10)}m`).breaches).toMatchObject([{ ended: false, last: 3.2 }]);
  expect(play(`mmmmmm${'-'.repeat(20)}`).breaches).toMatchObject([{ ended: true, last: 1 }]);
});

test('a person is in the zone that holds their feet, and an ignored zone wins', () => {
  const floor = {
    name: 'Floor',
    polygon: [
      [0, 0.8],
      [1, 0.8],
      [1, 1],
      [0, 1],
    ],
  };
  const noEntry = zoneSchema.parse({ ...floor, rules: [{ type: 'no_entry', graceSeconds: 0 }] });
  const ignored = zoneSchema.parse({ ...floor, ignore: true });
  const onEdge = [10, 50, 20, 50];
  expect(play('w', { zones: [noEntry] }).breaches).toEqual([]);
  expect(play('w', { zones: [noEntry], box: onEdge }).breaches).toMatchObject([
    { kind: 'intrusion' },
  ]);
  expect(play('mmmmmmmm', { zones: [wholePicture(), ignored], box: onEdge })).toMatchObject({
    breaches: [],
    exposure: [],
  });
});

test('a gap between frames is not coverage', () => {
  const ledger = new Ledger([wholePicture()]);
  for (const time of [59, 60, 61, 90, 91]) {
    ledger.record(time, SIZE, [], []);
  }
  expect(ledger.drain().coverage).toEqual([
    { minute: 0, seconds: 1 },
    { minute: 60, seconds: 2 },
  ]);
});

test('however often it is drained, one track gives one violation and the same seconds', () => {
  const run = fc.tuple(fc.constantFrom(...'wmu-'), fc.integer({ min: 1, max: 25 }));
  const frames = fc
    .array(run, { minLength: 1 })
    .map((runs) => runs.map(([letter, count]) => letter.repeat(count)).join(''));
  fc.assert(
    fc.property(
      frames,
      fc.nat(59),
      fc.integer({ min: 1, max: 30 }),
      (letters, from, drainEvery) => {
        const once = play(letters, { from });
        const often = play(letters, { from, drainEvery });
        const violating = ({ breaches }) => total(breaches.flatMap(({ minutes }) => minutes));
        expect(once.breaches.length).toBeLessThanOrEqual(1);
        expect(often.breaches.filter(({ isNew }) => isNew)).toHaveLength(once.breaches.length);
        expect(violating(often)).toBeCloseTo(violating(once));
        expect(total(often.exposure)).toBeCloseTo(total(once.exposure));
        expect(total(often.coverage)).toBeCloseTo((letters.length - 1) / 5);
        const missing = total(once.exposure.filter(({ verdict }) => verdict === 'missing'));
        expect(violating(once)).toBeLessThanOrEqual(missing + 1e-9);
      },
    ),
  );
});
