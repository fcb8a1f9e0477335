import { expect, test } from 'vitest';
import { AveragePrecision } from './average-precision.ts';
import { VerdictTable } from './verdict-table.ts';

const label = (name, box, ignored = false) => ({ name, box, ignored, attributes: {} });
const at = (x) => [x, 0, 40, 100];

test('AP takes the best precision at each of 101 recalls, and passes over ignored regions', () => {
  const precision = new AveragePrecision();
  const labels = [
    label('person', at(0)),
    label('person', at(100)),
    label('person', [400, 0, 300, 200], true),
  ];
  const found = [at(500), at(0), at(2), at(100)].map((box, rank) => ({
    box,
    score: 1 - rank / 10,
  }));
  precision.addPicture(found, labels);
  expect(precision.value).toBeCloseTo((51 * 1 + 50 * (2 / 3)) / 101, 10);
});

test('each head belongs to one person, and people under 64 px are not counted', () => {
  const table = new VerdictTable();
  const people = [at(0), at(15), [200, 0, 20, 50]];
  const heads = [
    label('helmet', [12, 0, 16, 16]),
    label('no_helmet', [24, 0, 16, 16]),
    label('no_helmet', [205, 0, 8, 8]),
  ];
  const found = people.map((box) => ({
    box,
    score: 1,
    verdicts: { helmet: 'missing', vest: 'worn' },
  }));
  table.addPicture(found.slice(1), [...people.map((box) => label('person', box)), ...heads]);
  expect(table.counts.helmet).toEqual({
    worn: { worn: 0, missing: 0, unknown: 0, notFound: 1 },
    missing: { worn: 0, missing: 1, unknown: 0, notFound: 0 },
  });
});
