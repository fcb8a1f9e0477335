import fc from 'fast-check';
import { expect, test } from 'vitest';
import { python } from '../../../../test/harness/python.ts';
import { AveragePrecision } from './average-precision.ts';
import { calibration, casesOf, isCounted, verdictTable } from './verdict-table.ts';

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
  expect(precision.scores().ap50).toBeCloseTo((51 * 1 + 50 * (2 / 3)) / 101, 10);
});

const PYCOCOTOOLS = `
import contextlib, io, json, sys
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

def scores(pictures):
    truth = COCO()
    labels = [(at, label) for at, picture in enumerate(pictures) for label in picture["labels"]]
    truth.dataset = {
        "info": {}, "categories": [{"id": 1}], "images": [{"id": at} for at in range(len(pictures))],
        "annotations": [
            {"id": id, "image_id": at, "category_id": 1, "bbox": label["box"],
             "area": label["box"][2] * label["box"][3], "iscrowd": int(label["ignored"])}
            for id, (at, label) in enumerate(labels, 1)],
    }
    truth.createIndex()
    found = [{"image_id": at, "category_id": 1, "bbox": one["box"], "score": one["score"]}
             for at, picture in enumerate(pictures) for one in picture["found"]]
    run = COCOeval(truth, truth.loadRes(found), "bbox")
    run.evaluate()
    run.accumulate()
    precision = run.eval["precision"][:, :, 0, :, -1]
    means = [precision[:, :, 0].mean(), *precision[0].mean(0)]
    return [None if mean < 0 else mean for mean in means]

with contextlib.redirect_stdout(io.StringIO()):
    results = [scores(pictures) for pictures in json.load(sys.stdin)]
print(json.dumps(results))
`;

test('AP agrees with pycocotools, overall and by size', () => {
  const between = (min, max) => fc.integer({ min, max });
  const box = fc.tuple(between(0, 200), between(0, 200), between(8, 130), between(8, 160));
  const guess = fc.record({
    shift: fc.tuple(...Array(4).fill(between(-7, 7))),
    score: between(1, 50),
  });
  const thing = fc.record({
    box,
    kind: between(0, 9),
    guesses: fc.array(guess, { minLength: 1, maxLength: 3 }),
  });
  const picture = fc.array(thing, { minLength: 1, maxLength: 70, size: 'max' }).map((things) => ({
    labels: things
      .filter(({ kind }) => kind > 1)
      .map(({ box, kind }) => label('person', box, kind === 2)),
    found: things.flatMap(({ box, guesses }) =>
      guesses.map(({ shift, score }) => ({
        box: box.map((value, side) => value + shift[side]),
        score,
      })),
    ),
  }));
  const sets = fc.sample(fc.array(picture, { minLength: 1, maxLength: 5 }), 20);
  const expected = JSON.parse(python(PYCOCOTOOLS, JSON.stringify(sets)));
  for (const [index, pictures] of sets.entries()) {
    const precision = new AveragePrecision();
    for (const { found, labels } of pictures) {
      precision.addPicture(found, labels);
    }
    const { ap, ap50, small, medium, large } = precision.scores();
    expect([ap, ap50, small, medium, large]).toEqual(
      expected[index].map((value) => value && expect.closeTo(value, 9)),
    );
  }
});

test('each head belongs to one person, and people under 64 px are not counted', () => {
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
  const cases = casesOf(found.slice(1), [...people.map((box) => label('person', box)), ...heads]);
  expect(verdictTable(cases.filter(isCounted)).helmet.labelled).toEqual({
    worn: { worn: 0, missing: 0, unknown: 0, notFound: 1 },
    missing: { worn: 0, missing: 1, unknown: 0, notFound: 0 },
  });
});

test('calibration weighs worn and missing alike, however many of each there are', () => {
  const calledWorn = (truth) => ({
    item: 'vest',
    truth,
    found: { chances: { vest: { worn: 0.8, missing: 0.2 } } },
  });
  const cases = [...Array(9).fill(calledWorn('worn')), calledWorn('missing')];
  expect(calibration(cases)).toEqual([
    { item: 'vest', from: 0.7, people: 10, score: expect.closeTo(0.8), right: expect.closeTo(0.5) },
  ]);
});
