import { expect, test } from 'vitest';
import { reconsider } from './second-opinion.ts';

const reading = (name, score, headAt, worn = 1) => ({
  name,
  score,
  fit: 0.5,
  chances: { helmet: { worn, missing: 0 } },
  parts: { helmet: [headAt, 0, 20, 20] },
});

test('a box with its own head overtakes one with a shared head, and one with none', () => {
  const people = reconsider([
    reading('sure', 0.8, 0),
    reading('double', 0.4, 1),
    reading('legs', 0.39, 100, 0.01),
    reading('behind', 0.33, 50),
  ]);
  expect(people.filter(({ score }) => score >= 0.35).map(({ name }) => name)).toEqual([
    'sure',
    'behind',
  ]);
});
