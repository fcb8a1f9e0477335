import { expect, test } from 'vitest';
import { intrusionScores, intrusionsInGrey, noEntryZones } from '../harness/intrusion.ts';
import { scanPets } from '../harness/pets.ts';
import { scratchFolder } from '../harness/scratch.ts';

const folder = scratchFolder();

test('entries into four no-entry zones of the PETS clip', async () => {
  const colour = intrusionScores(await scanPets(folder, '--zones', noEntryZones(folder)));
  console.log({ colour, grey: await intrusionsInGrey(folder) });
  expect(colour.entries).toBeGreaterThan(0);
});
