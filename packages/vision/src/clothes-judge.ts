import { CLOTHES, type Frame, MIN_ARMBAND_HEIGHT, UNSEEN } from '@banksman/domain';
import { readCrops } from './crop-reader.ts';
import type { Reading } from './gear-judge.ts';
import type { Network } from './network.ts';

/** The gear network has learnt when a chest is hidden. Below this chance, so is the garment. */
const MIN_CHEST_SEEN = 0.3;
const EMBEDDING_STEPS = 1e4;

/** For someone whose gear has been judged. In grey or darkness, their vest's chances are nil. */
export function showsClothes({ chances: { vest } }: Reading): boolean {
  return vest.worn + vest.missing >= MIN_CHEST_SEEN;
}

/** Adds what the workwear network makes of each person to their reading. */
export async function readClothes(network: Network, frame: Frame, people: Reading[]) {
  for (const [person, { items, row }] of await readCrops(network, CLOTHES, frame, people)) {
    for (const { item, chances, box } of items) {
      const isTooFine = item === 'armband' && person.box[3] < MIN_ARMBAND_HEIGHT;
      person.chances[item] = isTooFine ? UNSEEN : chances;
      person.parts[item] = box;
    }
    const rounded = (value: number) => Math.round(value * EMBEDDING_STEPS) / EMBEDDING_STEPS;
    person.garment = { embedder: network.name, embedding: Array.from(row('embeddings'), rounded) };
  }
}
