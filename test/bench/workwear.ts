import { readPicture } from '@banksman/pictures';
import { shippedFile } from '@banksman/vision';
import { describe, expect, test } from 'vitest';
import { readClothes } from '../../packages/vision/src/clothes-judge.ts';
import { unread } from '../../packages/vision/src/gear-judge.ts';
import { Network } from '../../packages/vision/src/network.ts';
import { hasData } from '../harness/data.ts';
import { labelledPeople } from '../harness/workwear.ts';

const PEOPLE = 300;
const MOST_MILLISECONDS = 5;

// From a frame's pixels to chances and an embedding, on one thread.
describe.skipIf(!hasData).each(['faster-rcnn', 'grid-rcnn'])('%s', (name) => {
  test.each([1, 8])('milliseconds a crop, at %i to a frame', async (count) => {
    const network = await Network.load(shippedFile(`${name}.onnx`), 1);
    let total = 0;
    for (const { photo, box } of labelledPeople().slice(-PEOPLE)) {
      const frame = await readPicture(photo, 4096);
      const people = Array.from({ length: count }, () => unread({ box, score: 1 }));
      const start = performance.now();
      await readClothes(network, frame, people);
      total += performance.now() - start;
    }
    const each = total / PEOPLE / count;
    console.log(`${name}, ${count} to a frame: ${each.toFixed(2)} ms a crop`);
    expect(each).toBeLessThan(MOST_MILLISECONDS);
  });
});
