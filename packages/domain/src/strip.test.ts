import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sampleColours } from './frame.ts';
import { stripOf } from './strip.ts';

const frame = {
  width: 90,
  height: 60,
  pixels: new Uint8Array(90 * 60 * 3).map((_, at) => (at * 31) % 251),
};
const whole = (most) => fc.integer({ min: 0, max: most });
const box = fc
  .tuple(whole(80), whole(50), whole(40), whole(40))
  .map(([x, y, width, height]) => [
    x,
    y,
    Math.min(width + 1, 90 - x),
    Math.min(height + 1, 60 - y),
  ]);

test('everyone has the same pixels in a strip as in the frame, and a cut-off head stays cut off', () => {
  fc.assert(
    fc.property(fc.array(box, { minLength: 1, maxLength: 6 }), (people) => {
      const { strip, boxes } = stripOf(frame, people);
      for (const [index, person] of people.entries()) {
        expect(sampleColours(strip, boxes[index], 4)).toEqual(sampleColours(frame, person, 4));
        expect(boxes[index][1] === 0).toBe(person[1] === 0);
      }
    }),
  );
});
