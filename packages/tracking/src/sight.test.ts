import { blackOut } from '@banksman/domain';
import { expect, test } from 'vitest';
import { outliner } from './outline.ts';
import { blanknessOf, Stillness } from './sight.ts';
import { thumbnailOf } from './thumbnail.ts';
import { View } from './view.ts';

function picture(level, width = 320, height = 180) {
  const pixels = Uint8Array.from({ length: width * height * 3 }, (_, at) => {
    const pixel = Math.floor(at / 3);
    return level((pixel % width) / width, Math.floor(pixel / width) / height);
  });
  return { width, height, pixels };
}

const scene = (x, y) =>
  40 + ((Math.floor(x * 23) * 7919 + Math.floor(y * 11) * 104_729) ** 2 % 173);
const caption = (x, y) => (y < 0.08 && x < 0.4 ? 255 * (Math.floor(x * 100) % 2) : undefined);
const outlineOf = outliner([]);

test('a black or covered picture is blank, whatever its caption and masks', () => {
  const mask = [
    [0.2, 0.2],
    [0.7, 0.3],
    [0.5, 0.9],
  ];
  const covered = picture((x, y) => caption(x, y) ?? 90 + 60 * x);
  blackOut(covered, [mask]);
  expect(blanknessOf(outliner([mask])(covered))).toBe('covered');
  expect(blanknessOf(outlineOf(picture((x, y) => caption(x, y) ?? 4)))).toBe('black');
  expect(blanknessOf(outlineOf(picture((x, y) => scene(x, y) / 6)))).toBeUndefined();
});

test('a still picture is frozen only once keyframes have repeated it', () => {
  const stillness = new Stillness();
  const still = thumbnailOf(picture(scene));
  expect([0, 30].map((time) => stillness.isFrozen(still, false, time))).toEqual([false, false]);
  for (let keyframe = 0; keyframe < 3; keyframe++) {
    stillness.noteKeyframe();
  }
  expect(stillness.isFrozen(still, false, 31)).toBe(true);
  const noisy = thumbnailOf(picture((x, y) => scene(x, y) + Number(x + y < 0.1)));
  expect(stillness.isFrozen(noisy, false, 32)).toBe(false);
});

test('a view changes with the aim and not with the light or the stream, and can come back', () => {
  const view = new View();
  let time = 0;
  const after = (seconds, frame) => {
    for (const end = time + seconds; time < end; time += 2) {
      view.see(outlineOf(frame), time);
    }
    return view.changedAt;
  };
  const panned = picture((x, y) => scene(x + 0.11, y));
  after(10, picture(scene));
  expect(
    after(
      90,
      picture((x, y) => scene(x, y) / 3, 480, 360),
    ),
  ).toBeUndefined();
  expect([after(10, panned), after(10, picture(scene))]).toEqual([undefined, undefined]);
  expect(after(200, panned)).toBe(120);
  expect(after(2, picture(scene))).toBeUndefined();
});
