import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readFrames } from './ppm.ts';

test('frames come out whole wherever the stream is split', async () => {
  const side = fc.integer({ min: 1, max: 12 });
  const frame = fc.tuple(side, side).chain(([width, height]) => {
    const length = width * height * 3;
    return fc
      .uint8Array({ minLength: length, maxLength: length })
      .map((bytes) => ({ width, height, pixels: Buffer.from(bytes) }));
  });
  await fc.assert(
    fc.asyncProperty(
      fc.array(frame, { maxLength: 4 }),
      fc.integer({ min: 1, max: 500 }),
      async (frames, size) => {
        const stream = Buffer.concat(
          frames.flatMap(({ width, height, pixels }) => [
            Buffer.from(`P6\n${width} ${height}\n255\n`),
            pixels,
          ]),
        );
        const chunks = Array.from({ length: Math.ceil(stream.length / size) }, (_, at) =>
          stream.subarray(at * size, (at + 1) * size),
        );
        const read = [];
        for await (const next of readFrames(chunks)) {
          read.push(next);
        }
        expect(read).toEqual(frames);
      },
    ),
  );
});
