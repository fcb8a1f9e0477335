import { wholePicture } from '@banksman/domain';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Watch } from './watch.ts';

const SIZE = { width: 320, height: 180 };
const WORN = { worn: 0.95, missing: 0.03 };
const BARE = { helmet: { worn: 0.03, missing: 0.95 }, vest: WORN };
const DRESSED = { helmet: WORN, vest: WORN };

/** A grey picture with sensor noise, and a dark patch for each person. */
function paint(people, index) {
  const pixels = new Uint8Array(SIZE.width * SIZE.height * 3).map(
    (_, at) => 120 + ((at * 7 + index * 13) % 9),
  );
  for (const [x, y, width, height] of people.map(({ box }) => box.map(Math.round))) {
    for (let row = y; row < y + height; row++) {
      pixels.fill(20, (row * SIZE.width + x) * 3, (row * SIZE.width + x + width) * 3);
    }
  }
  return { ...SIZE, source: SIZE, pixels };
}

/** Plays a script, which says who is where at each time, at five frames a second. */
async function play(seconds, script, zones = [wholePicture()]) {
  let people = [];
  const counts = { analysed: 0, judged: 0 };
  const watch = new Watch({ zones, lessons: new Map() }, async (_, { settled, clothesIn }) => {
    counts.clothesIn = clothesIn;
    counts.analysed += 1;
    counts.judged += people.length - settled.length;
    return people.map(({ box, score, chances }) =>
      settled.length === people.length ? { box, score } : { box, score, chances },
    );
  });
  for (let index = 0; index <= seconds * 5; index++) {
    people = script(index / 5, index);
    await watch.step(paint(people, index), index / 5);
  }
  return {
    ...counts,
    ...watch.drain(),
    tracks: watch.trackCount,
    people: watch.people,
    offered: watch.inPlainView.people,
  };
}

test('a track and its violation outlast a change of resolution', async () => {
  const big = { width: 2 * SIZE.width, height: 2 * SIZE.height };
  let box;
  const rules = { zones: [wholePicture()], lessons: new Map() };
  const watch = new Watch(rules, async () => [{ box, score: 0.7, chances: BARE }]);
  for (let index = 0; index < 40; index++) {
    const [size, zoom] = index < 20 ? [SIZE, 1] : [big, 2];
    box = [100 + index, 60, 20, 60].map((value) => zoom * value);
    const pixels = new Uint8Array(size.width * size.height * 3).fill(index % 2 ? 60 : 120);
    await watch.step({ ...size, source: size, pixels }, index / 5);
  }
  expect([watch.trackCount, watch.drain().breaches.length]).toEqual([1, 1]);
});

const person = (x, chances, score = 0.7, y = 60) => ({ box: [x, y, 20, 60], score, chances });

test('an empty picture is rarely analysed, and still counts as watched', async () => {
  expect(await play(20, () => [])).toMatchObject({
    analysed: 5,
    coverage: [{ seconds: expect.closeTo(20) }],
  });
});

test('someone standing still keeps their track and their violation, at a lower rate', async () => {
  const { tracks, breaches, analysed } = await play(30, () => [person(100, BARE)]);
  expect({ tracks, breaches }).toMatchObject({ tracks: 1, breaches: [{ last: 30, ended: false }] });
  expect(analysed).toBeLessThan(45);
});

test('a doubtful shape counts as a person only if it moves', async () => {
  expect((await play(10, () => [person(100, BARE, 0.5)])).tracks).toBe(0);
  expect((await play(5, (time) => [person(20 + 30 * time, BARE, 0.5)])).tracks).toBe(1);
});

test('a settled track is judged less often, and a helmet taken off is still noticed', async () => {
  const { judged, breaches } = await play(12, (time) => [
    person(20 + 20 * time, time < 8 ? DRESSED : BARE),
  ]);
  expect(judged).toBeLessThan(30);
  expect(breaches).toMatchObject([{ kind: 'no_helmet' }]);
  expect(breaches[0].start).toBeGreaterThan(8);
});

test('two misread frames in a row raise nothing', async () => {
  const script = (time, index) => [person(20 + 20 * time, index % 9 < 2 ? BARE : DRESSED)];
  expect((await play(12, script)).breaches).toEqual([]);
});

test('people who pass each other, one hidden for a moment, keep their own tracks', async () => {
  const speed = fc.integer({ min: 25, max: 45 });
  await fc.assert(
    fc.asyncProperty(speed, speed, async (rightward, leftward) => {
      const { tracks, breaches, people } = await play(6, (time) => {
        const [near, far] = [
          person(10 + rightward * time, DRESSED, 0.7, 66),
          person(290 - leftward * time, BARE),
        ];
        return Math.abs(near.box[0] - far.box[0]) < 15 ? [near] : [near, far];
      });
      expect(tracks).toBe(2);
      expect(breaches).toMatchObject([{ track: 2, kind: 'no_helmet' }]);
      expect(people.find(({ track }) => track === 1).box[1]).toBe(66);
    }),
    { numRuns: 15 },
  );
});

test('someone who comes in where another has just walked out is a new track', async () => {
  const { tracks, breaches } = await play(8, (time) => {
    if (time <= 3) {
      return [person(180 + 40 * time, BARE)];
    }
    return time < 4.5 ? [] : [person(300 - 40 * (time - 4.5), BARE)];
  });
  expect([tracks, breaches.length]).toEqual([2, 2]);
});

test('frames that each lean to a bare head raise nothing while others lean back', async () => {
  const leaning = (missing) => ({ helmet: { worn: 1 - missing, missing }, vest: WORN });
  const script = (time, index) => [person(20 + 20 * time, leaning(index % 2 ? 0.75 : 0.45))];
  expect((await play(10, script)).breaches).toEqual([]);
});

test('a dim head is voted on with the clear frames between', async () => {
  const dim = { helmet: { worn: 0.05, missing: 0.45 }, vest: WORN };
  const script = (time, index) => [person(20 + 20 * time, index % 4 ? dim : BARE)];
  expect((await play(6, script)).breaches).toMatchObject([{ kind: 'no_helmet' }]);
});

const LEFT = {
  ...wholePicture(['workwear']),
  name: 'Left',
  polygon: [
    [0, 0],
    [0.5, 0],
    [0.5, 1],
    [0, 1],
  ],
};

test('clothes are asked about only where a rule needs them', async () => {
  expect((await play(1, () => [])).clothesIn).toEqual([]);
  expect((await play(1, () => [], [wholePicture(), LEFT])).clothesIn).toEqual([
    { polygon: LEFT.polygon, ignore: false },
  ]);
});

test('nobody in an ignored zone is offered for teaching', async () => {
  const script = () => [person(40, DRESSED), person(240, DRESSED)];
  const { offered } = await play(1, script, [wholePicture(), { ...LEFT, ignore: true }]);
  expect(offered).toMatchObject([{ box: [240, 60, 20, 60] }]);
});

test('a supervisor who turns the armband away is still one, for a minute', async () => {
  const script = (time) => [person(100, { ...DRESSED, armband: time < 5 ? WORN : BARE.helmet })];
  const { breaches } = await play(85, script, [wholePicture(['supervisor'])]);
  expect(breaches).toMatchObject([{ kind: 'no_supervisor', start: expect.closeTo(65, -0.8) }]);
});
