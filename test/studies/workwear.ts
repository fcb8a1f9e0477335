import { CLOTHES, MIN_ARMBAND_HEIGHT } from '@banksman/domain';
import { readPicture } from '@banksman/pictures';
import { shippedFile } from '@banksman/vision';
import { beforeAll, describe, test } from 'vitest';
import { readCrops } from '../../packages/vision/src/crop-reader.ts';
import { readGear } from '../../packages/vision/src/gear-judge.ts';
import { Network } from '../../packages/vision/src/network.ts';
import { scanPets } from '../harness/pets.ts';
import { python } from '../harness/python.ts';
import { scratchFolder } from '../harness/scratch.ts';
import { isStanding, shrunk } from '../harness/shrunk.ts';
import {
  judged,
  labelledPeople,
  teachingScores,
  verdictShare,
  visionWith,
  workwearScores,
} from '../harness/workwear.ts';

const folder = scratchFolder();
const HEIGHTS = [160, 128, 96, 80, 64, 48];

/** Each person once with an armband, where a sleeve can be found, and once with another red thing. */
const PAINT = `
import json, sys, cv2, numpy as np
from banksman_training.armbands import paint_armband, paint_decoy

folder, people = json.load(sys.stdin)
made = []
for nth, person in enumerate(people):
    x, y, width, height = person["chest"]
    chest, random = np.array([x, y, x + width, y + height], np.float32), np.random.default_rng(nth)
    for truth, paint in (("worn", paint_armband), ("missing", paint_decoy)):
        pixels, photo = cv2.imread(person["photo"], cv2.IMREAD_COLOR_RGB), f"{folder}/{nth}-{truth}.png"
        if paint(pixels, chest, random) is not None or truth == "missing":
            cv2.imwrite(photo, pixels[..., ::-1])
            made.append({"photo": photo, "box": person["box"], "armband": truth})
print(json.dumps(made))
`;

let composites;
beforeAll(async () => {
  const gear = await Network.load(shippedFile('gear-ssd.onnx'), 1);
  const people = labelledPeople().filter(
    ({ box, armband }) => armband === 'missing' && isStanding(box, HEIGHTS[0]),
  );
  for (const person of people) {
    const [{ parts }] = await readGear(gear, await readPicture(person.photo, 4096), [person]);
    person.chest = parts.vest;
  }
  composites = JSON.parse(python(PAINT, JSON.stringify([folder, people])));
});

const armbandScores = (people) => ({
  banded: people.filter(({ armband }) => armband === 'worn').length,
  found: verdictShare(people, 'armband', 'worn', 'worn'),
  missed: verdictShare(people, 'armband', 'worn', 'missing'),
  bare: people.filter(({ armband }) => armband === 'missing').length,
  told: verdictShare(people, 'armband', 'missing', 'missing'),
  imagined: verdictShare(people, 'armband', 'missing', 'worn'),
});

describe.each(['faster-rcnn', 'grid-rcnn'])('%s', (name) => {
  const file = shippedFile(`${name}.onnx`);

  test('labelled people', async () => {
    const people = await judged(await visionWith(name), labelledPeople());
    const near = people.filter(({ box }) => box[3] >= MIN_ARMBAND_HEIGHT);
    console.log(name, workwearScores(people), teachingScores(people), armbandScores(near));
  });

  test('composited armbands, by height', async () => {
    const network = await Network.load(file, 1);
    const rows = {};
    for (const height of HEIGHTS) {
      const people = [];
      for (const { photo, box, armband } of composites) {
        const { frame, person } = await shrunk(await readPicture(photo, 4096), box, height);
        const { items } = (await readCrops(network, CLOTHES, frame, [person])).get(person);
        people.push({ armband, seen: { chances: { armband: items[1].chances } } });
      }
      rows[height] = armbandScores(people);
    }
    console.table(rows);
  });

  test('PETS', async () => {
    console.log((await scanPets(folder, '--require', 'workwear', '--model', file)).wrong_workwear);
  });
});
