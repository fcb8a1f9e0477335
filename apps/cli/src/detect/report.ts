import {
  type Box,
  itemsWith,
  JUDGED_ITEMS,
  type Sighting,
  type SourcedFrame,
  scaleBox,
  sourceScale,
} from '@banksman/domain';
import type { JudgedPerson } from '@banksman/vision';
import { counted } from '../progress.ts';

export interface Detection {
  label: string;
  box: Box;
  score: number;
}

/** A box and its score as they are reported: in the source's pixels, and rounded. */
export function located(frame: SourcedFrame, { box, score }: Sighting) {
  return { box: scaleBox(box, sourceScale(frame)), score: Math.round(score * 1e4) / 1e4 };
}

/** The heads and chests that gave a person's verdicts. */
export function gearDetections(frame: SourcedFrame, { findings }: JudgedPerson): Detection[] {
  return JUDGED_ITEMS.flatMap((item) => {
    const finding = findings[item];
    if (finding.verdict === 'unknown') {
      return [];
    }
    return { label: finding.verdict === 'worn' ? item : `no_${item}`, ...located(frame, finding) };
  });
}

export function jsonReport(file: string, frame: SourcedFrame, people: JudgedPerson[]) {
  return {
    file,
    ...frame.source,
    people: people.map((person) => ({
      ...located(frame, person),
      ...person.verdicts,
      workwear: 'unknown',
      armband: 'unknown',
    })),
    detections: people.flatMap((person) => [
      { label: 'person', ...located(frame, person) },
      ...gearDetections(frame, person),
    ]),
  };
}

/** Such as "3 people, 1 without a helmet, 1 not fully judged". */
export function headCount(people: Pick<JudgedPerson, 'verdicts'>[]): string {
  const without = JUDGED_ITEMS.map((item): [number, string] => [
    people.filter(({ verdicts }) => verdicts[item] === 'missing').length,
    `without a ${item}`,
  ]);
  const unknown = people.filter(({ verdicts }) => itemsWith(verdicts, 'unknown').length > 0);
  const notes = [...without, [unknown.length, 'not fully judged']].filter(([count]) => count);
  return [counted(people.length, 'person', 'people'), ...notes.map((note) => note.join(' '))].join(
    ', ',
  );
}
