import { expect, test } from 'vitest';
import { StreamChoice } from './stream-choice.ts';

function watching() {
  const choice = new StreamChoice();
  let time = 0;
  return (seconds, heights, moved = heights.length > 0) => {
    for (const end = time + seconds; time < end; time += 0.2) {
      choice.note({ time, moved, heights, anyone: heights.length > 0 });
    }
    return choice.needsMain;
  };
}

test('far people move it to the main stream, and it returns long after the last', () => {
  const watch = watching();
  expect([watch(10, [90]), watch(6, [30]), watch(200, []), watch(120, [90])]).toEqual([
    false,
    true,
    true,
    false,
  ]);
});

test('one figure on the horizon of a busy picture does not', () => {
  expect(watching()(60, [90, 80, 120, 70, 30])).toBe(false);
});

test('motion that nobody explains gets a short look now and then', () => {
  const watch = watching();
  expect([watch(8, [], true), watch(20, [], true), watch(280, [], true)]).toEqual([
    true,
    false,
    true,
  ]);
});
