import type { Box, Frame } from '@banksman/domain';

/** So few blocks across a head leave nothing of a face to sharpen. */
const BLOCKS_ALONG = 4;

function pixelsIn([x, y, width, height]: Box, frame: Frame) {
  const within = (value: number, most: number) => Math.min(most, Math.max(0, value));
  return {
    left: within(Math.floor(x), frame.width),
    right: within(Math.ceil(x + width), frame.width),
    top: within(Math.floor(y), frame.height),
    bottom: within(Math.ceil(y + height), frame.height),
  };
}

/** Each row of a box, as the range of its bytes. */
function rowsOf(box: Box, frame: Frame): [start: number, end: number][] {
  const { left, right, top, bottom } = pixelsIn(box, frame);
  return Array.from({ length: bottom - top }, (_, row) => {
    const start = (top + row) * frame.width;
    return [(start + left) * 3, (start + right) * 3];
  });
}

function flatten(pixels: Buffer, rows: [number, number][]): void {
  const sums = [0, 0, 0];
  let count = 0;
  for (const [start, end] of rows) {
    count += (end - start) / 3;
    for (let at = start; at < end; at++) {
      sums[at % 3] = (sums[at % 3] ?? 0) + (pixels[at] ?? 0);
    }
  }
  const mean = Uint8Array.from(sums, (sum) => Math.round(sum / count));
  for (const [start, end] of rows) {
    pixels.fill(mean, start, end);
  }
}

/** A copy in which the `hidden` boxes are coarse blocks of colour, but for the `spared` parts. */
export function pixelate(frame: Frame, hidden: Box[], spared: Box[]): Frame {
  const pixels = Buffer.from(frame.pixels);
  for (const box of hidden) {
    const { left, right, top, bottom } = pixelsIn(box, frame);
    const side = Math.max(3, Math.ceil(Math.max(box[2], box[3]) / BLOCKS_ALONG));
    for (let y = top; y < bottom; y += side) {
      for (let x = left; x < right; x += side) {
        const block: Box = [x, y, Math.min(side, right - x), Math.min(side, bottom - y)];
        flatten(pixels, rowsOf(block, frame));
      }
    }
  }
  for (const [start, end] of spared.flatMap((box) => rowsOf(box, frame))) {
    pixels.set(frame.pixels.subarray(start, end), start);
  }
  return { width: frame.width, height: frame.height, pixels };
}
