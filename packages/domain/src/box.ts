import { z } from 'zod';

export const boxSchema = z.tuple([z.number(), z.number(), z.number(), z.number()]);
export type Box = [x: number, y: number, width: number, height: number];
export type Point = [x: number, y: number];

export function areaOf([, , width, height]: Box): number {
  return width * height;
}

export function centreOf([x, y, width, height]: Box): Point {
  return [x + width / 2, y + height / 2];
}

export function feetOf([x, y, width, height]: Box): Point {
  return [x + width / 2, y + height];
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

function sharedArea(a: Box, b: Box): number {
  const width = Math.min(a[0] + a[2], b[0] + b[2]) - Math.max(a[0], b[0]);
  const height = Math.min(a[1] + a[3], b[1] + b[3]) - Math.max(a[1], b[1]);
  return Math.max(0, width) * Math.max(0, height);
}

/** Intersection over union, from 0 to 1. */
export function overlap(a: Box, b: Box): number {
  const shared = sharedArea(a, b);
  return shared && shared / (areaOf(a) + areaOf(b) - shared);
}

/** The share of `inner` that lies within `outer`. */
export function shareInside(inner: Box, outer: Box): number {
  const shared = sharedArea(inner, outer);
  return shared && shared / areaOf(inner);
}

/** The smallest box that holds them all. */
export function hullOf(boxes: Box[]): Box {
  const left = Math.min(...boxes.map(([x]) => x));
  const top = Math.min(...boxes.map(([, y]) => y));
  const right = Math.max(...boxes.map(([x, , width]) => x + width));
  const bottom = Math.max(...boxes.map(([, y, , height]) => y + height));
  return scaleBox([left, top, right - left, bottom - top], 1);
}

/** A box near one box, moved to lie as near another of the same size. */
export function carried([x, y, width, height]: Box, from: Box, to: Box): Box {
  return [x - from[0] + to[0], y - from[1] + to[1], width, height];
}

function mapBox(box: Box, change: (value: number, index: 0 | 1 | 2 | 3) => number): Box {
  return [change(box[0], 0), change(box[1], 1), change(box[2], 2), change(box[3], 3)];
}

/** The box in a picture `factor` times the size, to a tenth of a pixel. */
export function scaleBox(box: Box, factor: number): Box {
  return mapBox(box, (value) => Math.round(value * factor * 10) / 10);
}

/** The box in a picture that is `across` times as wide and `down` times as tall. */
export function stretchBox(box: Box, across: number, down: number): Box {
  return mapBox(box, (value, index) => value * (index % 2 ? down : across));
}

/** The box that lies `share` of the way from one box to another. */
export function boxBetween(from: Box, to: Box, share: number): Box {
  return mapBox(from, (value, index) => value + (to[index] - value) * share);
}
