import { expect, test } from 'vitest';
import { SearchScale } from './search-scale.ts';

const FULL_HD = { width: 1920, height: 1080 };
const track = (height) => ({ number: 1, box: [0, 0, height / 3, height], isNew: () => false });

/** The side searched at in each of 200 frames, five a second. */
function sides(frame, tracksAt, moving = true) {
  const scale = new SearchScale();
  return Array.from({ length: 200 }, (_, index) => {
    if (moving) {
      scale.noteMotion();
    }
    return scale.sideFor(frame, tracksAt(index / 5), index / 5);
  });
}

test('a camera with near people is searched finely only now and then, and a still one once', () => {
  const fine = (all) => all.filter((side) => side > 640).length;
  expect(fine(sides(FULL_HD, () => [track(300)]))).toBe(20);
  expect(fine(sides(FULL_HD, () => [], false))).toBe(1);
  expect(fine(sides({ width: 768, height: 576 }, () => [track(30)]))).toBe(0);
});

test('the farthest person sets the scale, which is kept a while after they go', () => {
  const all = sides(FULL_HD, (time) => (time < 10 ? [track(300), track(60)] : []));
  expect([all[1], all[121], all[181]]).toEqual([1280, 1280, 640]);
});
