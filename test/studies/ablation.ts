import { existsSync, mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'vitest';
import { jsonOf, outputOf } from '../harness/command.ts';
import { data } from '../harness/data.ts';

/** Finished models stay here, so that a study that was stopped goes on. */
const FOLDER = resolve(import.meta.dirname, '../../runs');
const STEPS = 300;
const IDEAS = ['eca', 'fusion', 'tall-anchors'];

const without = (ideas) => ideas.flatMap((idea) => ['--without', idea]);
const percent = (share) => (100 * share).toFixed(1);

/** Trains one model from its backbone, and scores it beside the other, shipped one. */
async function trained(model, name, words) {
  mkdirSync(FOLDER, { recursive: true });
  const file = resolve(FOLDER, `${model}-${name.replaceAll(' ', '-')}.onnx`);
  if (!existsSync(file)) {
    const run = ['--rebuild', '--steps', String(STEPS), '--output', file, '--data-dir', FOLDER];
    await outputOf('train', model, data('.'), ...run, ...words);
  }
  return async (set) => {
    const { ap50, classes, verdicts } = await jsonOf(
      'eval',
      data(`${set}/val.json`),
      '--quick',
      '--model',
      file,
    );
    const items = Object.entries(verdicts).filter(([, { caught }]) => caught !== null);
    const figures =
      model === 'pedestrian-ssd'
        ? [`AP50 ${percent(ap50.person)}`, `small ${percent(classes.person.small)}`]
        : items.map(
            ([item, { caught, flagged }]) => `${item} ${percent(caught)}; ${percent(flagged)}`,
          );
    console.log(`${model}, ${name}, on ${set}: ${figures.join(', ')}`);
  };
}

test.each([
  ['plain', without(IDEAS)],
  ...IDEAS.map((idea) => [idea, without(IDEAS.filter((other) => other !== idea))]),
  ['all', []],
])('pedestrian-ssd: %s', async (name, words) => {
  await (await trained('pedestrian-ssd', name, words))('hard-hat-workers');
});

test.each([
  ['all', [], ['hard-hat-workers', 'construction-safety', 'site-clutter']],
  ['plain', without(['deformable']), ['hard-hat-workers', 'construction-safety']],
  ['no construction-safety', ['--leave-out', 'construction-safety'], ['construction-safety']],
  ['no site-clutter', ['--leave-out', 'site-clutter'], ['site-clutter']],
])('gear-ssd: %s', async (name, words, sets) => {
  const score = await trained('gear-ssd', name, words);
  for (const set of sets) {
    await score(set);
  }
});
