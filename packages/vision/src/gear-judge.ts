import {
  type Box,
  byItem,
  type Frame,
  JUDGED_ITEMS,
  type JudgedItem,
  type Verdict,
} from '@banksman/domain';
import { hasColour, isLegible } from './legibility.ts';
import { boxAt, boxRows, type Network } from './network.ts';

/** The probability from which a verdict is given. `missing` raises alerts, so it needs more. */
const CONFIDENCE = {
  helmet: { worn: 0.6, missing: 0.7 },
  vest: { worn: 0.6, missing: 0.7 },
};
/** A head this near the picture's top, in its own heights, may have its helmet out of view. */
const CUT_OFF_HEADS = 0.05;
const CROPS_PER_RUN = 32;

/** One item on one person, and the head or chest that shows it. */
export type Finding =
  { verdict: 'unknown' } | { verdict: Exclude<Verdict, 'unknown'>; box: Box; score: number };
export type Findings = Record<JudgedItem, Finding>;

const UNKNOWN: Finding = { verdict: 'unknown' };

function decide(item: JudgedItem, [worn = 0, missing = 0]: Float32Array, box: Box): Finding {
  if (worn >= CONFIDENCE[item].worn) {
    return { verdict: 'worn', box, score: worn };
  }
  const cutOff = item === 'helmet' && box[1] < CUT_OFF_HEADS * box[3];
  if (missing >= CONFIDENCE[item].missing && !cutOff) {
    return { verdict: 'missing', box, score: missing };
  }
  return UNKNOWN;
}

/** Runs the helmet and vest SSD on each person. Returns their findings in the same order. */
export async function judgeGear(
  network: Network,
  frame: Frame,
  people: Box[],
): Promise<Findings[]> {
  const legible = people.filter((person) => isLegible(frame, person));
  const inColour = legible.length > 0 && hasColour(frame, legible);
  const findings = new Map<Box, Findings>();
  for (let first = 0; first < legible.length; first += CROPS_PER_RUN) {
    const batch = legible.slice(first, first + CROPS_PER_RUN);
    const output = await network.run(frame, { people: boxRows(batch) });
    for (const [index, person] of batch.entries()) {
      const judged = byItem((item, place) => {
        const row = index * JUDGED_ITEMS.length + place;
        const chances = output('verdicts').subarray(row * 3);
        return item === 'vest' && !inColour
          ? UNKNOWN
          : decide(item, chances, boxAt(output('boxes'), row));
      });
      findings.set(person, judged);
    }
  }
  return people.map((person) => findings.get(person) ?? byItem(() => UNKNOWN));
}
