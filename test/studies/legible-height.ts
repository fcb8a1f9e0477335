import { GEAR, verdictOf } from '@banksman/domain';
import { readPicture } from '@banksman/pictures';
import { test } from 'vitest';
import { truthsOf } from '../../apps/cli/src/eval/truths.ts';
import { peopleIn } from '../../apps/cli/src/eval/verdict-table.ts';
import { readSet } from '../../apps/cli/src/sets/read-set.ts';
import { readGear } from '../../packages/vision/src/gear-judge.ts';
import { shippedFile } from '../../packages/vision/src/model-store.ts';
import { Network } from '../../packages/vision/src/network.ts';
import { data } from '../harness/data.ts';
import { VALIDATION_SETS } from '../harness/hard-cases.ts';
import { isStanding, shrunk } from '../harness/shrunk.ts';

const HEIGHTS = [128, 96, 64, 56, 48, 40, 32, 24];

/** Shrinks each standing person to each height, and judges them at their labelled box. */
test('verdicts by height', async () => {
  const network = await Network.load(shippedFile('gear-ssd.onnx'), 1);
  const results = [];
  for (const set of VALIDATION_SETS) {
    for (const { path, labels } of (await readSet(data(`${set}/val.json`))).pictures) {
      const people = peopleIn(labels);
      const truths = GEAR.map((item) => truthsOf(people, labels, item));
      const frame = await readPicture(path, 4096);
      for (const person of people.filter(
        (one) => isStanding(one.box, HEIGHTS[0]) && truths.some((of) => of.has(one)),
      )) {
        for (const height of HEIGHTS) {
          const small = await shrunk(frame, person.box, height);
          const [{ chances }] = await readGear(network, small.frame, [small.person]);
          for (const [index, item] of GEAR.entries()) {
            const [truth, verdict] = [truths[index].get(person), verdictOf(item, chances[item])];
            results.push({ height, item, truth, verdict });
          }
        }
      }
    }
  }
  const share = (height, item, truth, verdict) => {
    const all = results.filter(
      (one) => one.height === height && one.item === item && one.truth === truth,
    );
    const called = all.filter((one) => one.verdict === verdict);
    return `${((100 * called.length) / all.length).toFixed(1)}% of ${all.length}`;
  };
  const rowOf = (height) =>
    GEAR.flatMap((item) => [
      [`${item} caught`, share(height, item, 'missing', 'missing')],
      [`${item} passed`, share(height, item, 'missing', 'worn')],
      [`${item} flagged`, share(height, item, 'worn', 'missing')],
    ]);
  console.table(HEIGHTS.map((height) => ({ height, ...Object.fromEntries(rowOf(height)) })));
});
