import { ITEMS } from '@banksman/domain';
import { percent, type Table } from '../table.ts';
import type { Scores } from './score.ts';
import { MIN_COUNTED_HEIGHT, totalOf, type VerdictTable } from './verdict-table.ts';

const MEASURES = {
  helmet: { caught: 'Bare heads caught', flagged: 'Helmets flagged' },
  vest: { caught: 'Missing vests caught', flagged: 'Vests flagged' },
  workwear: { caught: 'Street clothes caught', flagged: 'Work clothes flagged' },
  armband: { caught: 'Bare arms told', flagged: 'Armbands missed' },
};

/** The headline measures, less those for which nobody is labelled. */
export function measuresOf(verdicts: VerdictTable) {
  return ITEMS.flatMap((item) =>
    (['caught', 'flagged'] as const).flatMap((measure) => {
      const share = verdicts[item][measure];
      const outcomes = verdicts[item].labelled[measure === 'caught' ? 'missing' : 'worn'];
      const name = MEASURES[item][measure];
      return share === null ? [] : { name, share, outcomes, higherIsBetter: measure === 'caught' };
    }),
  );
}

function verdictRows(verdicts: VerdictTable, indent = ''): Table['rows'] {
  return measuresOf(verdicts).map(({ name, share, outcomes }) => [
    indent + name,
    `${percent(share)}%`,
    totalOf(outcomes),
    outcomes.missing,
    outcomes.worn,
    outcomes.unknown,
    outcomes.notFound,
  ]);
}

export function tablesOf({ classes, verdicts, conditions, calibration }: Scores): Table[] {
  const tables = [
    {
      heading: ['Class', 'AP50', 'small', 'medium', 'large', 'AP50:95', 'labelled'],
      rows: classes.map(({ name, ap50, small, medium, large, ap, labelled }) => [
        name,
        ...[ap50, small, medium, large, ap].map(percent),
        labelled,
      ]),
    },
    {
      heading: [
        `People from ${MIN_COUNTED_HEIGHT} px tall`,
        ...['share', 'labelled', 'missing', 'worn', 'unknown', 'not found'],
      ],
      rows: [
        ...verdictRows(verdicts),
        ...conditions.flatMap(({ name, verdicts }) => [[name], ...verdictRows(verdicts, '  ')]),
      ],
    },
    {
      heading: ['Verdict scores', 'mean', 'right', 'people'],
      rows: calibration.map(({ item, from, score, right, people }) => [
        `${item} from ${from}`,
        `${percent(score)}%`,
        `${percent(right)}%`,
        people,
      ]),
    },
  ];
  return tables.filter(({ rows }) => rows.length > 0);
}
