import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blackOut } from './mask.ts';
import { zoneHolds } from './zone.ts';

test('a mask blacks out every pixel within it, and at most one more on each side', () => {
  const fraction = fc.integer({ min: 0, max: 97 }).map((value) => value / 97);
  const polygons = fc.array(fc.tuple(fraction, fraction), { minLength: 3, maxLength: 8 });
  fc.assert(
    fc.property(polygons, (polygon) => {
      const [width, height] = [40, 30];
      const frame = { width, height, pixels: new Uint8Array(width * height * 3).fill(9) };
      blackOut(frame, [polygon]);
      const pixels = Array.from({ length: width * height }, (_, at) => ({
        isInside: zoneHolds({ polygon }, [
          ((at % width) + 0.5) / width,
          (Math.floor(at / width) + 0.5) / height,
        ]),
        isBlack: frame.pixels.subarray(3 * at, 3 * at + 3).every((level) => level === 0),
      }));
      expect(pixels.filter(({ isInside, isBlack }) => isInside && !isBlack)).toEqual([]);
      const extra = pixels.filter(({ isInside, isBlack }) => !isInside && isBlack);
      expect(extra.length).toBeLessThanOrEqual(height * polygon.length);
    }),
  );
});
