import type { Box, Frame, Size } from '@banksman/domain';
import { rasterise } from '@banksman/pictures';
import { drawBackdrop, SCENE_SIZE } from './backdrop.ts';
import { drawFigure, FIGURE_CANVAS, type Outfit } from './figure.ts';

/** A picture with transparency, and where it goes relative to the point that it is placed at. */
export interface Sprite extends Size {
  left: number;
  top: number;
  rgba: Buffer;
}

/** Draws the given window of some SVG, enlarged by `zoom`. */
export async function makeSprite(svg: string, window: Box, zoom = 1): Promise<Sprite> {
  const [left, top] = [Math.round(window[0] * zoom), Math.round(window[1] * zoom)];
  const [width, height] = [Math.ceil(window[2] * zoom), Math.ceil(window[3] * zoom)];
  const rgba = await rasterise(`<svg width="${width}" height="${height}">
    <g transform="translate(${-left} ${-top}) scale(${zoom})">${svg}</g></svg>`);
  return { left, top, width, height, rgba };
}

/** A figure to be placed by the top of its head. `facing` is 1 for right and -1 for left. */
export function figureSprite(outfit: Outfit, stride: number, height: number, facing: number) {
  const svg = `<g transform="scale(${facing} 1)">${drawFigure(outfit, stride)}</g>`;
  return makeSprite(svg, FIGURE_CANVAS, height / 100);
}

export function place(frame: Frame, sprite: Sprite, x: number, y: number): void {
  const { pixels } = frame;
  const { rgba } = sprite;
  const left = Math.round(x) + sprite.left;
  const top = Math.round(y) + sprite.top;
  const lastRow = Math.min(sprite.height, frame.height - top);
  const lastColumn = Math.min(sprite.width, frame.width - left);
  for (let row = Math.max(0, -top); row < lastRow; row++) {
    for (let column = Math.max(0, -left); column < lastColumn; column++) {
      const from = (row * sprite.width + column) * 4;
      const to = ((top + row) * frame.width + left + column) * 3;
      const alpha = (rgba[from + 3] ?? 0) / 255;
      for (let channel = 0; alpha > 0 && channel < 3; channel++) {
        const under = pixels[to + channel] ?? 0;
        pixels[to + channel] = under + ((rgba[from + channel] ?? 0) - under) * alpha;
      }
    }
  }
}

export async function emptySite(seed: number): Promise<Frame> {
  const { width, height } = SCENE_SIZE;
  const frame = { width, height, pixels: new Uint8Array(width * height * 3) };
  place(frame, await makeSprite(drawBackdrop(seed), [0, 0, width, height]), 0, 0);
  return frame;
}

export function copyOf(frame: Frame): Frame {
  return { ...frame, pixels: frame.pixels.slice() };
}
