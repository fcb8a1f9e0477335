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

export function colourAt(frame: Frame, x: number, y: number): [number, number, number] {
  const { pixels, width } = frame;
  const index = (Math.floor(y) * width + Math.floor(x)) * 3;
  return [pixels[index] ?? 0, pixels[index + 1] ?? 0, pixels[index + 2] ?? 0];
}
