import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Ledger } from './ledger.ts';
import { wholePicture } from './zone.ts';

const SIZE = { width: 100, height: 100 };
const PEOPLE = {
  w: { armband: 'missing', jacket: 'missing' },
  s: { armband: 'worn', jacket: 'missing' },
  j: { armband: 'missing', jacket: 'worn' },
  u: { armband: 'unknown', jacket: 'unknown' },
};

/**
 * Plays a row of letters for each track, one a second, under a grace time of 4 s: a worker, a
 * supervisor, someone in the supervisors' jacket, someone unknown, or `-` for nobody.
 */
function play(rows, uniforms = []) {
  const rules = [{ type: 'supervisor', graceSeconds: 4, uniforms }];
  const ledger = new Ledger([{ ...wholePicture(), rules }]);
  const entries = [];
  for (let time = 0; time < Math.max(...rows.map(({ length }) => length)); time++) {
    const people = rows.flatMap((row, index) => {
      const { armband, jacket } = PEOPLE[row[time]] ?? {};
      const person = { track: index + 1, box: [10 * index, 10, 10, 50], score: 1 };
      return armband ? { ...person, verdicts: { armband }, uniforms: { Jacket: jacket } } : [];
    });
    const alive = people.map(({ track }) => track);
    ledger.record(time, SIZE, people, alive);
    entries.push(ledger.drain());
  }
  const breaches = entries.flatMap((one) => one.breaches);
  const exposure = { worn: 0, missing: 0, unknown: 0 };
  for (const { verdict, seconds } of entries.flatMap((one) => one.exposure)) {
    exposure[verdict] += seconds;
  }
  return { raised: breaches.filter(({ isNew }) => isNew), last: breaches.at(-1), exposure };
}

test('a group without a supervisor raises one violation, around them all, after the grace time', () => {
  expect(play(['wwww', 'wwww']).raised).toEqual([]);
  expect(play(['wwwwww', 'wwwwww', '--wwww'])).toMatchObject({
    raised: [{ kind: 'no_supervisor', start: 0, last: 4, box: [0, 10, 30, 50] }],
    exposure: { missing: 13 },
  });
});

test('it stays one violation while people come and go', () => {
  const { raised, last } = play(['wwwwww', '----wwwwww', '---------wwwwwwww']);
  expect([raised.length, last]).toMatchObject([1, { track: 1, last: 16, ended: false }]);
});

test('a supervisor covers everyone, and ends a lapse', () => {
  expect(play(['wwwwwwww', 'ssssssss'])).toMatchObject({ raised: [], exposure: { worn: 14 } });
  expect(play(['wwwwwwwwwwww', '------ssssss']).last).toMatchObject({ last: 5, ended: true });
});

test('the grace time starts again each time that the supervisor leaves', () => {
  expect(play(['wwwwwwwwwww', '---s---s---']).raised).toEqual([]);
});

test('a taught garment marks a supervisor only where the rule names it', () => {
  expect(play(['wwwwww', 'jjjjjj'], ['Jacket']).raised).toEqual([]);
  expect(play(['wwwwww', 'jjjjjj']).raised).toHaveLength(1);
});

test('someone who cannot be judged may be the supervisor', () => {
  expect(play(['wwwwwwww', 'uuuuuuuu'])).toMatchObject({
    raised: [],
    exposure: { worn: 0, missing: 0, unknown: 14 },
  });
});

test('all person-time is booked once, and a supervisor who stays means no violation', () => {
  const row = fc.stringMatching(/^(w{1,8}|s{1,3}|u{1,3}|-{1,6}){1,6}$/);
  fc.assert(
    fc.property(fc.array(row, { minLength: 1, maxLength: 4 }), (rows) => {
      const { worn, missing, unknown } = play(rows).exposure;
      const stays = rows.flatMap((letters) => letters.match(/[^-]+/g) ?? []);
      expect(worn + missing + unknown).toBe(stays.join('').length - stays.length);
      expect(play([...rows, 's'.repeat(50)]).raised).toEqual([]);
    }),
  );
});
