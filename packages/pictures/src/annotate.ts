import {
  type Box,
  type Checks,
  type Frame,
  longSide,
  scaleBox,
  summarise,
  VERDICT_COLOURS,
} from '@banksman/domain';
import { shrink, toFrame, toSharp } from './codec.ts';

export interface Marked {
  /** In the frame's pixels. */
  box: Box;
  checks: Checks;
  track?: number;
}

function mark(person: Marked, frame: Frame, zoom: number): string {
  const { track } = person;
  const [x, y, width, height] = scaleBox(person.box, zoom);
  const { verdict, label } = summarise(person);
  const text = track === undefined ? label : `${track} ${label}`;
  const colour = VERDICT_COLOURS[verdict];
  const size = Math.max(11, longSide(frame) / 70);
  const labelWidth = size * (0.56 * text.length + 0.7);
  const left = Math.max(0, Math.min(x, frame.width - labelWidth));
  const top = Math.max(0, y - size * 1.4);
  return `
    <rect x="${x}" y="${y}" width="${width}" height="${height}" fill="none" stroke="${colour}"
      stroke-width="${size / 6}"/>
    <rect x="${left}" y="${top}" width="${labelWidth}" height="${size * 1.4}" fill="${colour}"/>
    <text x="${left + size * 0.3}" y="${top + size * 1.05}" font-size="${size}">${text}</text>`;
}

/** The frame, shrunk to `maxSide`, with each person's box and verdicts drawn on it. */
export async function annotate(whole: Frame, people: Marked[], maxSide: number): Promise<Frame> {
  const frame = await shrink(whole, maxSide);
  const zoom = longSide(frame) / longSide(whole);
  if (people.length === 0) {
    return frame;
  }
  const svg = `<svg width="${frame.width}" height="${frame.height}" font-family="sans-serif">
    ${people.map((person) => mark(person, frame, zoom)).join('')}</svg>`;
  return toFrame(toSharp(frame).composite([{ input: Buffer.from(svg) }]));
}
