import type { Box, Point } from '@banksman/domain';

/** Colours. An item that is null is not worn. */
export interface Outfit {
  helmet: string | null;
  vest: string | null;
  shirt: string;
  trousers: string;
  /** Whether shirt and trousers are one suit of workwear, banded at the cuffs. */
  overalls: boolean;
  armband: boolean;
  skin: string;
  hair: string;
}

/** A figure is drawn 100 units tall, facing right, with its feet at x = 0. */
export const FIGURE_CANVAS: Box = [-32, -4, 64, 110];
export const HEAD_BOX: Box = [-7.5, 0, 17, 16];
export const CHEST_BOX: Box = [-12, 17, 24, 34];

const STRIDE_RADIANS = 0.36;
const NEAR_SHOULDER: Point = [-10.5, 22];
const ARMBAND = { along: 7, length: 6.5, width: 7.2, colour: '#d8201f' };

function reach([x, y]: Point, angle: number, length: number): Point {
  return [x + Math.sin(angle) * length, y + Math.cos(angle) * length];
}

function limb(points: Point[], colour: string, width: number): string {
  const path = `d="M${points.join(' L')}" fill="none"`;
  return `<path ${path} stroke="${colour}" stroke-width="${width}"/>
    <path ${path} stroke="#000" opacity=".18" stroke-width="${width / 2.5}"
      transform="translate(${-width / 4})"/>`;
}

/** A ring of cloth around a limb that starts at a point. */
function band(from: Point, angle: number, { along, length, width, colour } = ARMBAND): string {
  const ends = [along - length / 2, along + length / 2].map((far) => reach(from, angle, far));
  return `<g stroke-linecap="butt">${limb(ends, colour, width)}</g>`;
}

function cuff({ overalls }: Outfit, from: Point, angle: number, width: number): string {
  return overalls ? band(from, angle, { along: 8, length: 2.6, width, colour: '#e4e8ea' }) : '';
}

function swingAt(phase: number): number {
  return Math.sin(phase) * STRIDE_RADIANS;
}

function leg(outfit: Outfit, x: number, phase: number): string {
  const swing = swingAt(phase);
  const knee = reach([x, 52], swing, 22);
  const shin = swing - Math.max(0, Math.cos(phase)) * 0.55;
  const ankle = reach(knee, shin, 22);
  const boot: Point[] = [
    [ankle[0] - 1, ankle[1] + 1.5],
    [ankle[0] + 5.5, ankle[1] + 2],
  ];
  return (
    limb([[x, 52], knee], outfit.trousers, 10) +
    limb([knee, ankle], outfit.trousers, 7.8) +
    cuff(outfit, knee, shin, 7.8) +
    limb(boot, '#2b2118', 4.8)
  );
}

function arm(outfit: Outfit, x: number, phase: number): string {
  const swing = swingAt(phase);
  const elbow = reach([x, 22], swing, 15);
  const wrist = reach(elbow, swing + 0.35, 13);
  const [handX, handY] = reach(wrist, swing + 0.35, 3);
  return `<circle cx="${handX}" cy="${handY}" r="2.7" fill="${outfit.skin}"/>
    ${limb([[x, 22], elbow, wrist], outfit.shirt, 6.2)}${cuff(outfit, elbow, swing + 0.35, 6.2)}`;
}

function chest({ shirt, vest }: Outfit): string {
  const body = 'M-4 17 Q-12 18 -11.5 25 L-9.5 53 L9.5 53 L11.5 27 Q12 18 4 17 Q0 20 -4 17Z';
  const hiVis = `
    <path d="M-8.5 17.5 L-4 17 L1 27 L5 17 L9 18 L11.3 31 L10.3 51 L-10.3 51 L-11 31Z" fill="${vest}"/>
    <path d="M-6 18V37 M7 18.5V37 M-10.6 37.5H10.8 M-10.3 44.5H10.4" stroke="#e4e8ea"
      stroke-width="2.6" stroke-linecap="butt"/>
    <path d="M1 27V51" stroke="#000" opacity=".35" stroke-width=".6"/>`;
  const seams = `<path d="M1 20V52 M4 28h4 M-7 28h4" stroke="#000" opacity=".3" stroke-width=".7"/>`;
  return `<path d="${body}" fill="${shirt}"/>${vest ? hiVis : seams}
    <path d="${body}" fill="url(#shade)"/>`;
}

function head({ helmet, skin, hair }: Outfit): string {
  const shell = 'M-6.8 7.2 Q-7 0 .6 0 Q7.4 0 7.6 6 L10.4 7.2 Q1 8.4 -6.8 7.2Z';
  const hardHat = `<path d="${shell}" fill="${helmet}"/><path d="${shell}" fill="url(#shade)"/>
    <ellipse cx="2.6" cy="2.4" rx="2" ry="1" fill="#fff" opacity=".6"/>`;
  return `<rect x="-2.2" y="13" width="5" height="6" fill="${skin}"/>
    <ellipse cx=".8" cy="9" rx="5.3" ry="6.8" fill="${skin}"/>
    <ellipse cx=".8" cy="9" rx="5.3" ry="6.8" fill="url(#shade)"/>
    <path d="M-4 12.5 Q-7 2 0 1.4 Q6.4 1.2 6 6.2 Q2 4.6 -1.2 7Z" fill="${hair}"/>
    <path d="M1.4 8.8h.7 M4.4 8.8h.6 M2.2 13h2" stroke="#3a241a" stroke-width=".9"/>
    ${helmet ? hardHat : ''}`;
}

/** A walking figure in units, at a point of its stride from 0 to 1. */
export function drawFigure(outfit: Outfit, stride: number): string {
  const phase = stride * 2 * Math.PI;
  return `<linearGradient id="shade"><stop stop-opacity=".32"/><stop offset=".7" stop-opacity="0"/>
    </linearGradient>
    <ellipse cx="-2" cy="99.5" rx="19" ry="3.4" opacity=".22"/>
    <g stroke-linecap="round" stroke-linejoin="round">
      ${arm(outfit, 10, phase)}${leg(outfit, 3.5, phase + Math.PI)}${leg(outfit, -3.5, phase)}
      ${head(outfit)}${chest(outfit)}${arm(outfit, NEAR_SHOULDER[0], phase + Math.PI)}
      ${outfit.armband ? band(NEAR_SHOULDER, swingAt(phase + Math.PI)) : ''}
    </g>`;
}

/** The box around the armband of a figure who faces right, in units. */
export function armbandBox(stride: number): Box {
  const [x, y] = reach(NEAR_SHOULDER, -swingAt(stride * 2 * Math.PI), ARMBAND.along);
  return [x - ARMBAND.width / 2, y - ARMBAND.width / 2, ARMBAND.width, ARMBAND.width];
}

/** The box around a figure, in units. */
export function figureBox(stride: number): Box {
  const half = 15 + 7 * Math.abs(Math.sin(stride * 2 * Math.PI));
  return [-half, 0, 2 * half, 100];
}
