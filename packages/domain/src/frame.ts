import type { Box } from './box.ts';

export interface Size {
  width: number;
  height: number;
}

/** A picture as rows of red, green and blue bytes. */
export interface Frame extends Size {
  pixels: Uint8Array;
}

/** A frame, which may have been shrunk, and the size of what it came from. */
export interface SourcedFrame extends Frame {
  source: Size;
}

/** Five frames a second follow a walker, and gather a vote in about half a second. */
export const ANALYSED_FPS = 5;

export function longSide({ width, height }: Size): number {
  return Math.max(width, height);
}

/** What turns a frame's pixels into its source's. */
export function sourceScale(frame: SourcedFrame): number {
  return longSide(frame.source) / longSide(frame);
}

type Colour = [red: number, green: number, blue: number];

/** The colours at an even grid of points within a box, `along` of them each way. */
export function sampleColours(frame: Frame, [x, y, width, height]: Box, along: number): Colour[] {
  const { pixels } = frame;
  return Array.from({ length: along * along }, (_, index) => {
    const column = Math.floor(x + (((index % along) + 0.5) * width) / along);
    const row = Math.floor(y + ((Math.floor(index / along) + 0.5) * height) / along);
    const at = (row * frame.width + column) * 3;
    return [pixels[at] ?? 0, pixels[at + 1] ?? 0, pixels[at + 2] ?? 0];
  });
}

/** The frame with left and right swapped. */
export function mirrorOf({ width, height, pixels }: Frame): Frame {
  const mirrored = new Uint8Array(pixels.length);
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const from = (row * width + column) * 3;
      const to = (row * width + width - 1 - column) * 3;
      mirrored[to] = pixels[from] ?? 0;
      mirrored[to + 1] = pixels[from + 1] ?? 0;
      mirrored[to + 2] = pixels[from + 2] ?? 0;
    }
  }
  return { width, height, pixels: mirrored };
}
