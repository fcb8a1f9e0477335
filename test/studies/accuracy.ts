import { test } from 'vitest';
import { jsonOf, outputOf } from '../harness/command.ts';
import { data } from '../harness/data.ts';
import { hardCases, VALIDATION_SETS } from '../harness/hard-cases.ts';
import { petsFrames, scanPets } from '../harness/pets.ts';
import { scratchFolder } from '../harness/scratch.ts';

const folder = scratchFolder();

test.each(VALIDATION_SETS)('%s', async (set) => {
  console.log(await outputOf('eval', data(`${set}/val.json`)));
});

test('hard cases', async () => {
  console.log(await outputOf('eval', hardCases(folder), '--quick'));
});

test('PETS', async () => {
  const { mot: _, violations: __, ...scores } = await scanPets(folder);
  console.log(await outputOf('eval', await petsFrames(folder)), scores);
});

test.each(['one-by-one', 'store-aisle', 'worker-zone', 'cars'])('%s', async (name) => {
  const { tracks, violations } = await jsonOf('scan', data(`video/${name}.mp4`));
  console.log(name, tracks, violations.map(({ kind, track }) => `${kind} ${track}`).join(', '));
});
