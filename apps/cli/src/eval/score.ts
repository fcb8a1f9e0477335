import { CLOTHES, type Frame, labelsOf, PERSON_SCORE, type SourcedFrame } from '@banksman/domain';
import { compressed, greyed, readPicture } from '@banksman/pictures';
import { type JudgedPerson, MAX_PHOTO_SIDE, type Vision } from '@banksman/vision';
import { detectionsOf, located } from '../detect/report.ts';
import { Progress } from '../progress.ts';
import type { LabelledSet } from '../sets/labelled-set.ts';
import { AveragePrecision } from './average-precision.ts';
import { type Mistake, mistakesIn } from './mistakes.ts';
import {
  type Case,
  calibration,
  casesOf,
  type Found,
  isCounted,
  MIN_COUNTED_HEIGHT,
  verdictTable,
} from './verdict-table.ts';

const HEAVY_JPEG_QUALITY = 15;
const CONDITIONS: Record<string, (frame: Frame) => Promise<Frame>> = {
  'Grey pictures': greyed,
  [`JPEG at quality ${HEAVY_JPEG_QUALITY}`]: (frame) => compressed(frame, HEAVY_JPEG_QUALITY),
};

export type Scores = Awaited<ReturnType<typeof scoreSet>>;

function reported(frame: SourcedFrame, people: JudgedPerson[]): Found[] {
  return people
    .filter(({ score }) => score >= PERSON_SCORE)
    .map((person) => ({ ...person, ...located(frame, person) }));
}

/** Labelled people can be put in groups, such as a camera or night, by `attributes.group`. */
function groupsOf(cases: Case[]): [string, Case[]][] {
  const groups = new Map<string, Case[]>();
  for (const one of cases) {
    const { group } = one.person.attributes;
    if (typeof group === 'string' && group) {
      groups.set(group, groups.get(group) ?? []);
      groups.get(group)?.push(one);
    }
  }
  return [...groups].sort(([a], [b]) => a.localeCompare(b));
}

/** Unless `quick`, verdicts are also counted on spoilt copies of each picture. */
export async function scoreSet(vision: Vision, { classes, pictures }: LabelledSet, quick: boolean) {
  const precisions = classes.map((name) => ({ name, precision: new AveragePrecision() }));
  const spoilt = Object.entries(quick ? {} : CONDITIONS).map(([name, spoil]) => ({
    name,
    spoil,
    cases: [] as Case[],
  }));
  const hasClothes =
    labelsOf(CLOTHES).some((name) => classes.includes(name)) ||
    pictures.some(({ labels }) =>
      labels.some(({ attributes }) => CLOTHES.some((item) => item in attributes)),
    );
  const clothesScore = hasClothes ? PERSON_SCORE : Infinity;
  const cases: Case[] = [];
  const mistakes: Mistake[] = [];
  for (const picture of Progress.over(pictures, 'pictures')) {
    const frame = await readPicture(picture.path, MAX_PHOTO_SIDE);
    // AP ranks every person, however faint. The rest is counted on those whom `detect` reports.
    const people = await vision.inPhoto(frame, 0, clothesScore);
    const detections = people.flatMap((person) =>
      detectionsOf(frame, person).slice(0, person.score >= PERSON_SCORE ? undefined : 1),
    );
    for (const { name, precision } of precisions) {
      precision.addPicture(
        detections.filter(({ label }) => label === name),
        picture.labels.filter((label) => label.name === name),
      );
    }
    const found = reported(frame, people);
    const here = casesOf(found, picture.labels);
    cases.push(...here);
    if (classes.includes('person')) {
      mistakes.push(...mistakesIn(picture, found, here));
    }
    for (const { spoil, cases } of here.some(isCounted) ? spoilt : []) {
      const people = await vision.inPhoto(await spoil(frame), PERSON_SCORE, clothesScore);
      cases.push(...casesOf(reported(frame, people), picture.labels).filter(isCounted));
    }
  }
  const counted = cases.filter(isCounted);
  const rows: [string, Case[]][] = [
    [`People under ${MIN_COUNTED_HEIGHT} px`, cases.filter((one) => !isCounted(one))],
    ...spoilt.map(({ name, cases }): [string, Case[]] => [name, cases]),
    ...groupsOf(counted),
  ];
  return {
    pictures: pictures.length,
    classes: precisions.map(({ name, precision }) => ({ name, ...precision.scores() })),
    verdicts: verdictTable(counted),
    conditions: rows
      .filter(([, cases]) => cases.length > 0)
      .map(([name, cases]) => ({ name, verdicts: verdictTable(cases) })),
    calibration: calibration(counted),
    mistakes,
  };
}
