import fc from 'fast-check';
import { expect, test } from 'vitest';
import { crossValidate } from './cross-validation.ts';
import { chanceOf, learn } from './lesson.ts';

/** A unit vector that lies near one axis. Each `nth` leans its own way. */
function near(axis, nth) {
  const values = Array.from({ length: 16 }, (_, at) =>
    at === axis ? 1 : 0.08 * Math.sin(nth * 12.9 + at * at * 7.3),
  );
  return values.map((value) => value / Math.hypot(...values));
}

const some = (axis, isOurs, count = 5) =>
  Array.from({ length: count }, (_, nth) => ({
    embedding: near(axis, nth),
    isOurs,
    origin: `${axis} ${nth}`,
  }));
const chance = (examples, axis) =>
  chanceOf(learn('a', examples), { embedder: 'a', embedding: near(axis, 99) });

test('a uniform may have two looks, and clothes unlike any that were marked are not it', () => {
  const examples = [...some(0, true), ...some(1, true), ...some(2, false), ...some(3, false)];
  expect(Math.min(chance(examples, 0), chance(examples, 1))).toBeGreaterThan(0.9);
  expect(chance(examples, 2)).toBeLessThan(0.1);
  expect(chance(examples, 9)).toBeLessThan(0.3);
});

test('one wrong mark is outvoted, and lowers the accuracy', () => {
  const examples = [...some(0, true, 10), ...some(1, false, 10)];
  const mistaken = [...examples, { embedding: near(0, 50), isOurs: false, origin: 'slip' }];
  expect(chance(mistaken, 0)).toBeGreaterThan(0.8);
  expect(crossValidate(examples)).toBe(1);
  expect(crossValidate(mistaken)).toBeCloseTo((1 + 10 / 11) / 2);
});

test("one person's crops do not vouch for each other", () => {
  const asOne = (axis) => some(axis, true).map((one) => ({ ...one, origin: `person ${axis}` }));
  expect(crossValidate([...asOne(0), ...asOne(1), ...some(2, false)])).toBe(0.5);
  expect(crossValidate([...asOne(0), ...some(2, false)])).toBeNull();
});

test("another model's embedding gets no answer", () => {
  const lesson = learn('a', [...some(0, true), ...some(1, false)]);
  expect(chanceOf(lesson, { embedder: 'b', embedding: near(0, 0) })).toBeUndefined();
});

test('the order of the marks does not matter, even if some repeat or contradict others', () => {
  const examples = [...some(0, true), ...some(0, true), ...some(0, false, 2), ...some(1, false)];
  fc.assert(
    fc.property(fc.shuffledSubarray(examples, { minLength: examples.length }), (shuffled) => {
      expect(chance(shuffled, 0)).toBeCloseTo(chance(examples, 0), 6);
    }),
  );
});
