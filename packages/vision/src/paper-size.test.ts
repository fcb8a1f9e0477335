import { MODEL_OF_NETWORK } from '@banksman/domain';
import { expect, test } from 'vitest';
import { python } from '../../../test/harness/python.ts';
import { scratchFolder } from '../../../test/harness/scratch.ts';
import { ModelStore } from './model-store.ts';
import { Vision } from './vision.ts';

const folder = scratchFolder();

/** Untrained, but for one anchor of the deepest map that always fires. */
const WRITE_PAPER_SIZES = `
import sys
from pathlib import Path
from banksman_training.checkpoint import NETWORKS
from banksman_training.design import Design
from banksman_training.run import write_model

folder = Path(sys.stdin.read())
for model, kind in NETWORKS.items():
    network = kind(Design(model, "paper"))
    network.multibox.heads[-1][-1].bias.data[4] = 5
    write_model(network, folder)
`;

test('the paper sizes install, and answer as the edge sizes do', async () => {
  python(WRITE_PAPER_SIZES, folder);
  const store = new ModelStore(`${folder}/models`);
  const install = (network) =>
    store.install(MODEL_OF_NETWORK[network], `${folder}/${network}.onnx`);
  await install('pedestrian-ssd');
  await install('gear-ssd');
  const frame = { width: 640, height: 360, pixels: new Uint8Array(640 * 360 * 3).fill(120) };
  for (const network of ['faster-rcnn', 'grid-rcnn']) {
    await install(network);
    const vision = await Vision.load(await store.files());
    const people = await vision.analyse(frame, { searchSide: 640, settled: [], clothesIn: [] });
    expect(people).toMatchObject([{ chances: { helmet: { worn: expect.closeTo(1) } } }]);
    expect(people[0].box).toEqual([32, 18, 576, 324].map((value) => expect.closeTo(value, -0.5)));
    const [{ garment }] = await vision.analyse(frame, { embed: people[0].box });
    expect(Math.hypot(...garment.embedding)).toBeCloseTo(1);
    await vision.close();
  }
}, 120_000);
