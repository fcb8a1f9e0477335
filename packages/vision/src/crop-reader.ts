import {
  type Box,
  type Chances,
  carried,
  type Frame,
  type Item,
  inGroups,
  stripOf,
} from '@banksman/domain';
import { boxAt, boxRows, type Network } from './network.ts';

const CROPS_PER_RUN = 16;

/** What a network makes of one person. Boxes are in the frame's pixels. */
export interface CropReading {
  items: { item: Item; chances: Chances; box: Box }[];
  /** The person's row of one of the network's outputs. */
  row(name: string): Float32Array;
}

/** Runs a network that judges these items on each person's crop. */
export async function readCrops<Person extends { box: Box }>(
  network: Network,
  items: readonly Item[],
  frame: Frame,
  people: Person[],
): Promise<Map<Person, CropReading>> {
  const readings = new Map<Person, CropReading>();
  for (const group of inGroups(people, CROPS_PER_RUN)) {
    const inFrame = group.map(({ box }) => box);
    const cutOut = stripOf(frame, inFrame);
    const isSmaller = cutOut.strip.pixels.length < frame.pixels.length;
    const { strip, boxes } = isSmaller ? cutOut : { strip: frame, boxes: inFrame };
    const output = await network.run(strip, { people: boxRows(boxes) });
    for (const [index, person] of group.entries()) {
      const row = (name: string) => {
        const width = output(name).length / group.length;
        return output(name).subarray(index * width, (index + 1) * width);
      };
      const read = items.map((item, place) => {
        const [worn = 0, missing = 0] = row('verdicts').subarray(place * 3);
        const box = carried(boxAt(row('boxes'), place), boxes[index] ?? person.box, person.box);
        return { item, chances: { worn, missing }, box };
      });
      readings.set(person, { items: read, row });
    }
  }
  return readings;
}
