import {
  type Box,
  counted,
  GEAR,
  ITEMS,
  isTooSmall,
  LABELS,
  type Sighting,
  type SourcedFrame,
  scaleBox,
  sourceScale,
} from '@banksman/domain';
import type { JudgedPerson } from '@banksman/vision';

export interface Detection {
  label: string;
  box: Box;
  score: number;
}

/** A box and its score as they are reported: in the source's pixels, and rounded. */
export function located(frame: SourcedFrame, { box, score }: Sighting) {
  return { box: scaleBox(box, sourceScale(frame)), score: Math.round(score * 1e4) / 1e4 };
}

/** The heads, chests, garments and armbands that gave a person's verdicts. */
function gearDetections(frame: SourcedFrame, person: JudgedPerson): Detection[] {
  return ITEMS.flatMap((item) => {
    const verdict = person.verdicts[item];
    const label = verdict !== 'unknown' && LABELS[item][verdict];
    if (!label) {
      return [];
    }
    const part = { box: person.parts[item], score: person.chances[item][verdict] };
    return { label, ...located(frame, part) };
  });
}

export function detectionsOf(frame: SourcedFrame, person: JudgedPerson): Detection[] {
  return [{ label: 'person', ...located(frame, person) }, ...gearDetections(frame, person)];
}

export function jsonReport(file: string, frame: SourcedFrame, people: JudgedPerson[]) {
  return {
    file,
    ...frame.source,
    people: people.map((person) => ({
      ...located(frame, person),
      ...person.verdicts,
    })),
    detections: people.flatMap((person) => detectionsOf(frame, person)),
  };
}

/** Such as "3 people, 1 without a helmet, 1 not fully judged". */
export function headCount(people: Pick<JudgedPerson, 'box' | 'verdicts'>[]): string {
  const without = GEAR.map((item): [number, string] => [
    people.filter(({ verdicts }) => verdicts[item] === 'missing').length,
    `without a ${item}`,
  ]);
  const unknown = people.filter(({ verdicts }) =>
    GEAR.some((item) => verdicts[item] === 'unknown'),
  );
  const tooFar = people.filter(({ box }) => isTooSmall(box)).length;
  const notes = [
    ...without,
    [tooFar, 'too far to judge'],
    [unknown.length - tooFar, 'not fully judged'],
  ].filter(([count]) => count);
  return [counted(people.length, 'person', 'people'), ...notes.map((note) => note.join(' '))].join(
    ', ',
  );
}
