import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clusterOf, readPackets } from './matroska.ts';

/** A segment of unknown size, with one track whose codec is `V_MJPEG`. */
const HEADER = Buffer.from('1853806701ffffffffffffff1654ae6b8bae898687565f4d4a504547', 'hex');

test('packets come back whole however the bytes are split, up to where they are cut off', async () => {
  const packet = fc.record({
    time: fc.nat(2 ** 31 - 1).map((milliseconds) => milliseconds / 1000),
    isKey: fc.boolean(),
    data: fc.uint8Array({ minLength: 1, maxLength: 300 }).map(Buffer.from),
  });
  const sizes = fc.integer({ min: 1, max: 200 });
  await fc.assert(
    fc.asyncProperty(
      fc.array(packet, { minLength: 1 }),
      sizes,
      fc.nat(20),
      async (packets, size, lost) => {
        const whole = Buffer.concat([HEADER, ...packets.map((one) => clusterOf(one, 0))]);
        const bytes = whole.subarray(0, whole.length - lost);
        const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
          bytes.subarray(index * size, (index + 1) * size),
        );
        const read = [];
        for await (const { format, ...one } of readPackets(chunks)) {
          expect(format).toMatchObject({ header: HEADER, codec: 'MJPEG' });
          read.push(one);
        }
        expect(read).toEqual((lost ? packets.slice(0, -1) : packets).map((one) => ({ ...one })));
      },
    ),
  );
});
