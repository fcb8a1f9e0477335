import type { Reading } from './gear-judge.ts';

/** Scores each box by both networks, best first. */
export function reconsider(readings: Reading[]): Reading[] {
  return readings.toSorted((a, b) => b.score - a.score);
}
