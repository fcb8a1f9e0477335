import {
  type Box,
  carried,
  centreOf,
  distance,
  type Lessons,
  PERSON_SCORE,
  type Point,
  type Sighting,
  SURE_PERSON_SCORE,
  stretchBox,
} from '@banksman/domain';
import { Attire } from './attire.ts';
import { blendClothing, type Clothing } from './clothing.ts';

const CONFIRMING_SIGHTINGS = 3;
/** What moves needs this score. A car from above can reach it once, but not again and again. */
const MOVING_SCORE = 0.45;
const MOVED_HEIGHTS = 0.2;
/** How much of each new measurement of speed is believed. */
const VELOCITY_GAIN = 0.4;
/** Someone hidden is expected to keep their speed for no longer than this. */
const MAX_COAST_SECONDS = 2;
const REJUDGE_SECONDS = 1;
/** A new track gets every frame for this long, to confirm it and gather its vote. */
const NEW_SECONDS = 2;
/** Clothes are remembered over about this many sightings, which outlasts a passer-by. */
const CLOTHING_SIGHTINGS = 10;

export interface Candidate extends Sighting {
  clothing: Clothing;
  /** The uniforms to look for on them. */
  lessons: Lessons;
}

/** One person across frames: where they are heading, and the vote on what they wear. */
export class Track {
  /** Given once the track is confirmed as a person. */
  number: number | undefined;
  box: Box;
  score = 0;
  lastSeen: number;
  lastClear: number;
  clothing: Clothing;
  /** Where it was when last judged, moved along with the box. */
  head: Box | undefined;
  readonly attire = new Attire();
  readonly #firstSeen: number;
  #origin: Point;
  #velocity: Point | undefined;
  #clearSightings = 0;
  /** Falling, and no more than are needed to confirm. */
  #bestScores: number[] = [];
  lastJudged = Number.NEGATIVE_INFINITY;

  constructor(sighting: Candidate, time: number) {
    this.box = sighting.box;
    this.#origin = centreOf(sighting.box);
    this.#firstSeen = time;
    this.lastSeen = time;
    this.lastClear = time;
    this.clothing = sighting.clothing;
    this.update(sighting, time);
  }

  update(sighting: Candidate, time: number): void {
    const { box, score, chances, clothing } = sighting;
    const elapsed = time - this.lastSeen;
    if (elapsed > 0) {
      // Frames can arrive in a burst; their times then say nothing about speed.
      this.#learnVelocity(box, Math.max(elapsed, 0.1));
    }
    this.head = sighting.head ?? (this.head && carried(this.head, this.box, box));
    this.box = box;
    this.score = score;
    this.lastSeen = time;
    this.#bestScores = [...this.#bestScores, score]
      .sort((a, b) => b - a)
      .slice(0, CONFIRMING_SIGHTINGS);
    const isClear = score >= PERSON_SCORE;
    if (isClear) {
      this.lastClear = time;
      this.#clearSightings += 1;
      const share = 1 / Math.min(this.#clearSightings, CLOTHING_SIGHTINGS);
      this.clothing = blendClothing(this.clothing, clothing, share);
    }
    // A faint sighting is not judged. It abstains, so that no verdict outlives its evidence.
    if (chances || !isClear) {
      this.lastJudged = time;
      this.attire.cast(sighting, sighting.lessons, time);
    }
  }

  /** Moves it to a picture of the same view that has another size. */
  stretch(across: number, down: number): void {
    const stretched = ([x, y]: Point): Point => [x * across, y * down];
    this.box = stretchBox(this.box, across, down);
    this.head &&= stretchBox(this.head, across, down);
    this.#origin = stretched(this.#origin);
    this.#velocity &&= stretched(this.#velocity);
  }

  expectedAt(time: number): Box {
    const [x, y, width, height] = this.box;
    const [right, down] = this.#velocity ?? [0, 0];
    const seconds = Math.min(Math.max(0, time - this.lastSeen), MAX_COAST_SECONDS);
    return [x + right * seconds, y + down * seconds, width, height];
  }

  isNew(time: number): boolean {
    return time - this.#firstSeen < NEW_SECONDS;
  }

  get isConvincing(): boolean {
    const moved = distance(this.#origin, centreOf(this.box)) > MOVED_HEIGHTS * this.box[3];
    // A cone or a poster never moves, so what stands still needs stronger evidence.
    const needed = moved ? MOVING_SCORE : SURE_PERSON_SCORE;
    return (this.#bestScores[CONFIRMING_SIGHTINGS - 1] ?? 0) >= needed;
  }

  needsJudging(time: number): boolean {
    return !this.attire.settled || Math.abs(time - this.lastJudged) >= REJUDGE_SECONDS;
  }

  #learnVelocity(box: Box, elapsed: number): void {
    const from = centreOf(this.box);
    const to = centreOf(box);
    const gain = this.#velocity ? Math.min(1, VELOCITY_GAIN * Math.sqrt(elapsed / 0.2)) : 0.7;
    const along = (axis: 0 | 1) => {
      const known = this.#velocity?.[axis] ?? 0;
      return known + gain * ((to[axis] - from[axis]) / elapsed - known);
    };
    this.#velocity = [along(0), along(1)];
  }
}
