import { expect, test } from 'vitest';
import { StreamClock } from './stream-clock.ts';

const NOW = 1_800_000_000;

/** A minute at ten frames a second. Each is given as its timestamp and its arrival. */
function timesOf(packet) {
  const clock = new StreamClock(...packet(0));
  return Array.from({ length: 600 }, (_, index) => clock.timeOf(...packet(index / 10)) - NOW);
}

const worstError = (times, from = 0) =>
  Math.max(...times.map((time, index) => Math.abs(time - index / 10)).slice(from));

test("the camera's spacing is kept through jitter and a stall, whatever its clock says", () => {
  const held = (time) => (time > 20 && time < 25 ? 25 - time : (Math.round(time * 70) % 5) / 50);
  expect(worstError(timesOf((time) => [time + 5e4, NOW + time + held(time)]))).toBeLessThan(0.05);
});

test.each([
  ['leap forward', (time) => time + (time > 10 ? 1e4 : 0)],
  ['leap back', (time) => time - (time > 10 ? 1e4 : 0)],
  ['run at half speed', (time) => time / 2],
  ['run at double speed', (time) => time * 2],
  ['stand still', () => 7],
])('timestamps that %s are overruled', (_, stamp) => {
  expect(worstError(timesOf((time) => [stamp(time), NOW + time]))).toBeLessThan(2.5);
});

test("a step of the server's clock is followed", () => {
  const times = timesOf((time) => [time, NOW + time - (time < 10 ? 3600 : 0)]);
  expect(worstError(times, 101)).toBeLessThan(0.05);
});
