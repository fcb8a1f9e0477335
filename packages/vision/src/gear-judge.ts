import {
  type Box,
  byItem,
  type Frame,
  JUDGED_ITEMS,
  type JudgedItem,
  type Sighting,
  SURE_PERSON_SCORE,
  type Verdict,
  type Verdicts,
} from '@banksman/domain';
import { hasColour, isLegible } from './legibility.ts';
import { boxAt, boxRows, type Network } from './network.ts';

/** The probability from which a verdict is given. `missing` raises alerts, so it needs more. */
const CONFIDENCE = { worn: 0.6, missing: 0.7 };
/** A head this near the picture's top, in its own heights, may have its helmet out of view. */
const CUT_OFF_HEADS = 0.05;
const CROPS_PER_RUN = 32;

/** One item on one person, and the head or chest that shows it. */
type Finding =
  { verdict: 'unknown' } | { verdict: Exclude<Verdict, 'unknown'>; box: Box; score: number };
type Findings = Record<JudgedItem, Finding>;

export interface JudgedPerson extends Sighting {
  verdicts: Verdicts;
  findings: Findings;
}

const UNKNOWN: Finding = { verdict: 'unknown' };

function decide(item: JudgedItem, [worn = 0, missing = 0]: Float32Array, box: Box): Finding {
  if (worn >= CONFIDENCE.worn) {
    return { verdict: 'worn', box, score: worn };
  }
  const cutOff = item === 'helmet' && box[1] < CUT_OFF_HEADS * box[3];
  if (missing >= CONFIDENCE.missing && !cutOff) {
    return { verdict: 'missing', box, score: missing };
  }
  return UNKNOWN;
}

/** A doubtful box with no head in it is often a pair of legs or a post, which has no vest either. */
function withDoubt(findings: Findings, { score }: Sighting): Findings {
  const isHeadless = findings.helmet.verdict === 'unknown';
  return isHeadless && score < SURE_PERSON_SCORE ? { ...findings, vest: UNKNOWN } : findings;
}

/** Runs the helmet and vest SSD on each person, and returns them in the same order. */
export async function judgeGear(
  network: Network,
  frame: Frame,
  people: Sighting[],
): Promise<JudgedPerson[]> {
  const legible = people.map(({ box }) => box).filter((box) => isLegible(frame, box));
  const inColour = legible.length > 0 && hasColour(frame, legible);
  const judged = new Map<Box, Findings>();
  for (let first = 0; first < legible.length; first += CROPS_PER_RUN) {
    const batch = legible.slice(first, first + CROPS_PER_RUN);
    const output = await network.run(frame, { people: boxRows(batch) });
    for (const [index, box] of batch.entries()) {
      const findings = byItem((item, place) => {
        const row = index * JUDGED_ITEMS.length + place;
        return decide(item, output('verdicts').subarray(row * 3), boxAt(output('boxes'), row));
      });
      judged.set(box, inColour ? findings : { ...findings, vest: UNKNOWN });
    }
  }
  return people.map((person) => {
    const findings = withDoubt(judged.get(person.box) ?? byItem(() => UNKNOWN), person);
    return { ...person, findings, verdicts: byItem((item) => findings[item].verdict) };
  });
}
