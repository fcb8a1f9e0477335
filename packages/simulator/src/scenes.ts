import { GEAR, type ViolationKind, wholePicture, type Zone } from '@banksman/domain';
import { SCENE_SIZE } from './backdrop.ts';
import type { Outfit } from './figure.ts';

/** Someone who crosses the picture once. */
export interface Walker {
  outfit: Outfit;
  /** When they step into view, in seconds. */
  enters: number;
  /** The row of their feet: lower is nearer the camera. */
  lane: number;
  /** 1 to walk right, -1 to walk left. */
  facing: 1 | -1;
}

export interface Scene {
  name: string;
  seed: number;
  seconds: number;
  walkers: Walker[];
  /** The rules of its demo camera, if not the usual helmet and vest. */
  zones?: Zone[];
}

const HEIGHTS_PER_SECOND = 0.7;

export function heightAt(lane: number): number {
  return Math.round(lane * 0.42);
}

/** How far outside the picture a walker's middle is when they start and end. */
function margin(walker: Walker): number {
  return heightAt(walker.lane) * 0.22;
}

function speed(walker: Walker): number {
  return heightAt(walker.lane) * HEIGHTS_PER_SECOND;
}

/** The column of a walker's middle at a time. */
export function positionAt(walker: Walker, time: number): number {
  const walked = (time - walker.enters) * speed(walker) - margin(walker);
  return walker.facing > 0 ? walked : SCENE_SIZE.width - walked;
}

export function leavesAt(walker: Walker): number {
  return walker.enters + (SCENE_SIZE.width + 2 * margin(walker)) / speed(walker);
}

export interface Answer {
  tracks: number;
  /** Each from when the person first shows to when they have gone, in seconds of the scene. */
  violations: { kind: ViolationKind; start: number; end: number }[];
}

/** What one run through the scene should raise when helmet and vest are demanded. */
export function rightAnswer({ walkers }: Scene): Answer {
  const violations = walkers.flatMap((walker) =>
    GEAR.filter((item) => !walker.outfit[item]).map((item) => ({
      kind: `no_${item}` as const,
      start: walker.enters,
      end: leavesAt(walker),
    })),
  );
  return { tracks: walkers.length, violations };
}

export const PALETTE = {
  helmet: ['#f6c915', '#f4f4f0', '#2a6fd6', '#e2452b'],
  vest: ['#ff6a13', '#d4f01e'],
  shirt: ['#2d3e5c', '#5c6168', '#6b3434', '#3f5a48', '#26282c', '#8fa6bd'],
  trousers: ['#27344d', '#33363b', '#5d5442'],
  overalls: ['#1f55b5', '#1b2f63', '#1e7a5a'],
  skin: ['#e3b494', '#b9805a', '#7d5238'],
  hair: ['#1f1915', '#4d3421', '#2e2b2b'],
} as const;

/** The nth of a series of differently dressed workers, without the items named. */
function worker(nth: number, ...without: ('helmet' | 'vest')[]): Outfit {
  const colour = (choices: readonly [string, ...string[]]) =>
    choices[nth % choices.length] ?? choices[0];
  return {
    helmet: without.includes('helmet') ? null : colour(PALETTE.helmet),
    vest: without.includes('vest') ? null : colour(PALETTE.vest),
    shirt: colour(PALETTE.shirt),
    trousers: colour(PALETTE.trousers),
    overalls: false,
    armband: false,
    skin: colour(PALETTE.skin),
    hair: colour(PALETTE.hair),
  };
}

function inOveralls(nth: number, armband = false): Outfit {
  const [colour] = PALETTE.overalls;
  return { ...worker(nth), shirt: colour, trousers: colour, overalls: true, armband };
}

/** A supervised worker, a supervised visitor in street clothes, and then two workers alone. */
export const SUBSTATION: Scene = {
  name: 'Substation',
  seed: 21,
  seconds: 40,
  walkers: [
    { outfit: inOveralls(1, true), enters: 1, lane: 380, facing: 1 },
    { outfit: inOveralls(0), enters: 2.5, lane: 470, facing: 1 },
    { outfit: inOveralls(5, true), enters: 12, lane: 370, facing: -1 },
    { outfit: worker(2), enters: 13.5, lane: 460, facing: -1 },
    { outfit: inOveralls(4), enters: 25, lane: 350, facing: 1 },
    { outfit: inOveralls(3), enters: 27, lane: 450, facing: 1 },
  ],
  zones: [
    {
      ...wholePicture(),
      rules: wholePicture(['helmet', 'vest', 'workwear', 'supervisor']).rules.map((rule) =>
        rule.type === 'supervisor' ? { ...rule, graceSeconds: 4 } : rule,
      ),
    },
  ],
};

export const MAIN_GATE: Scene = {
  name: 'Main gate',
  seed: 3,
  seconds: 32,
  walkers: [
    { outfit: worker(0), enters: 1, lane: 340, facing: 1 },
    { outfit: worker(1, 'helmet'), enters: 5, lane: 470, facing: -1 },
    { outfit: worker(2, 'vest'), enters: 14, lane: 430, facing: 1 },
    { outfit: worker(3), enters: 18, lane: 330, facing: -1 },
  ],
};

export const SCENES: Scene[] = [
  MAIN_GATE,
  {
    name: 'Block A',
    seed: 8,
    seconds: 40,
    walkers: [
      { outfit: worker(5), enters: 1, lane: 450, facing: -1 },
      { outfit: worker(6), enters: 7, lane: 320, facing: 1 },
      { outfit: worker(4, 'helmet', 'vest'), enters: 20, lane: 410, facing: -1 },
      { outfit: worker(7), enters: 26, lane: 350, facing: -1 },
    ],
  },
  {
    name: 'Laydown yard',
    seed: 13,
    seconds: 26,
    walkers: [
      { outfit: worker(8), enters: 2, lane: 380, facing: 1 },
      { outfit: worker(9), enters: 5, lane: 480, facing: 1 },
      { outfit: worker(10), enters: 13, lane: 360, facing: -1 },
    ],
  },
  SUBSTATION,
];
