import { overlap } from '@banksman/domain';
import type { Reading } from './gear-judge.ts';

// What each piece of evidence adds to the log-odds of a box. The weights are rounded from logistic
// regressions on the validation sets.
const HEAD_SEEN = 0.65;
const HEAD_TAKEN = -0.9;
const FIT = 0.04;
/** A box whose head is this likely to be in view keeps its score. */
const NEUTRAL_HEAD_CHANCE = 0.7;
const MAX_LOG_ODDS = 7;

function logOdds(chance: number): number {
  return Math.max(-MAX_LOG_ODDS, Math.min(MAX_LOG_ODDS, Math.log(chance / (1 - chance))));
}

function headChance({ chances: { helmet } }: Reading): number {
  return helmet.worn + helmet.missing;
}

/**
 * Scores each box by both networks, best first. A head of its own speaks for a box. No head, or the
 * head of a better box, speaks against it.
 */
export function reconsider(readings: Reading[]): Reading[] {
  const headed = readings.filter(headChance);
  return readings
    .map((reading) => {
      const claims = headed
        .filter((other) => other.score > reading.score)
        .map(
          (other) =>
            other.score * headChance(other) * overlap(other.parts.helmet, reading.parts.helmet),
        );
      const odds =
        logOdds(reading.score) +
        HEAD_SEEN * (headChance(reading) - NEUTRAL_HEAD_CHANCE) +
        HEAD_TAKEN * headChance(reading) * Math.max(0, ...claims) +
        FIT * logOdds(reading.fit);
      return { ...reading, score: 1 / (1 + Math.exp(-odds)) };
    })
    .sort((a, b) => b.score - a.score);
}
