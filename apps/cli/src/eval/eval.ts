import { byItem, PERSON_SCORE } from '@banksman/domain';
import { readPicture } from '@banksman/pictures';
import { MAX_PHOTO_SIDE } from '@banksman/vision';
import { gearDetections, located } from '../detect/report.ts';
import { loadVision } from '../offline-vision.ts';
import { counted, Progress } from '../progress.ts';
import { AveragePrecision } from './average-precision.ts';
import { type LabelledSet, readCoco } from './coco.ts';
import {
  MIN_COUNTED_HEIGHT,
  type Outcomes,
  shareCalledMissing,
  totalOf,
  VerdictTable,
} from './verdict-table.ts';

async function score({ classes, pictures }: LabelledSet) {
  const vision = await loadVision();
  const precisions = classes.map((name) => ({ name, precision: new AveragePrecision() }));
  const table = new VerdictTable();
  const progress = new Progress();
  try {
    for (const [index, { path, labels }] of pictures.entries()) {
      const frame = await readPicture(path, MAX_PHOTO_SIDE);
      // AP ranks every box, however faint. Verdicts are counted on the people that `detect` reports.
      const boxes = await vision.findInPhoto(frame, 0);
      const people = await vision.judge(
        frame,
        boxes.filter((box) => box.score >= PERSON_SCORE),
      );
      const detections = [
        ...boxes.map((box) => ({ label: 'person', ...located(frame, box) })),
        ...people.flatMap((person) => gearDetections(frame, person)),
      ];
      for (const { name, precision } of precisions) {
        precision.addPicture(
          detections.filter(({ label }) => label === name),
          labels.filter((label) => label.name === name),
        );
      }
      table.addPicture(
        people.map((person) => ({ ...person, ...located(frame, person) })),
        labels,
      );
      progress.show(`${index + 1} of ${pictures.length} pictures`, (index + 1) / pictures.length);
    }
  } finally {
    progress.clear();
  }
  return { precisions, counts: table.counts };
}

function percent(share: number | null): string {
  return share === null ? '-' : (share * 100).toFixed(1);
}

function row(name: string, ...cells: (string | number)[]): string {
  return name.padEnd(24) + cells.map((cell) => String(cell).padStart(11)).join('');
}

function verdictRow(name: string, outcomes: Outcomes): string[] {
  const { missing, worn, unknown, notFound } = outcomes;
  const share = `${percent(shareCalledMissing(outcomes))}%`;
  return totalOf(outcomes)
    ? [row(name, share, totalOf(outcomes), missing, worn, unknown, notFound)]
    : [];
}

export async function evaluate(file: string, options: { json?: boolean }): Promise<void> {
  const set = await readCoco(file);
  const { precisions, counts } = await score(set);
  if (options.json) {
    const ap50 = Object.fromEntries(
      precisions.map(({ name, precision }) => [name, precision.value]),
    );
    const verdicts = byItem((item) => ({
      caught: shareCalledMissing(counts[item].missing),
      flagged: shareCalledMissing(counts[item].worn),
      labelled: counts[item],
    }));
    console.log(JSON.stringify({ file, pictures: set.pictures.length, ap50, verdicts }));
    return;
  }
  const verdictRows = [
    ...verdictRow('Bare heads caught', counts.helmet.missing),
    ...verdictRow('Helmets flagged', counts.helmet.worn),
    ...verdictRow('Missing vests caught', counts.vest.missing),
    ...verdictRow('Vests flagged', counts.vest.worn),
  ];
  const heading = row(
    `People from ${MIN_COUNTED_HEIGHT} px tall`,
    'share',
    'labelled',
    'missing',
    'worn',
    'unknown',
    'not found',
  );
  const lines = [
    `${file}: ${counted(set.pictures.length, 'picture')}`,
    '',
    row('Class', 'AP50', 'labelled'),
    ...precisions.map(({ name, precision }) =>
      row(name, percent(precision.value), precision.labelled),
    ),
    ...(verdictRows.length > 0 ? ['', heading, ...verdictRows] : []),
  ];
  console.log(lines.join('\n'));
}
