import { expect, test } from 'vitest';
import { mergePasses } from './pass-merging.ts';

const at = (x, height, score) => ({ box: [x, 0, height / 2, height], score });

test('a box that one pass alone finds scores lower than one on which they agree', () => {
  const people = mergePasses([
    { zoom: 1, found: [at(0, 100, 0.6), at(300, 100, 0.7)] },
    { zoom: 1.5, found: [at(4, 100, 0.6)] },
  ]);
  expect(people.map(({ box }) => box[0])).toEqual([2, 300]);
  expect(people[0].score).toBeCloseTo(0.6);
});

test('a pass has no say on people who are too small or too large for it', () => {
  const people = mergePasses([
    { zoom: 0.2, found: [at(0, 900, 0.8), at(900, 60, 0.9)] },
    { zoom: 1, found: [at(600, 40, 0.5), at(0, 400, 0.9)] },
  ]);
  expect(people).toEqual([at(0, 900, 0.8), at(600, 40, 0.5)]);
});
