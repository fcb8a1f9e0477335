import { type Frame, type Mask, zoneHolds } from '@banksman/domain';

const [COLUMNS, ROWS] = [64, 32];
const SAMPLES_ALONG_CELL = 4;
/** Cameras print their name and clock in these shares of the picture's top and bottom. */
const CAPTION_SHARE = 0.12;

/**
 * The brightness of a picture's middle, in a grid that is the same for every size and shape of it.
 * A cell at a mask is 0, and any other is at least 1.
 */
export type Outline = Uint8Array;

/** Each cell's step in brightness to its right and down, or nothing at a mask or the edge. */
export function stepsAt(outline: Outline, column: number, row: number) {
  const at = row * COLUMNS + column;
  const [here, right, below] = [outline[at], outline[at + 1], outline[at + COLUMNS]];
  return here && right && below && column + 1 < COLUMNS
    ? { across: right - here, down: below - here, level: here }
    : undefined;
}

export const OUTLINE_SIZE = { columns: COLUMNS, rows: ROWS };

function placeOf(column: number, row: number): [number, number] {
  return [column / COLUMNS, CAPTION_SHARE + ((1 - 2 * CAPTION_SHARE) * row) / ROWS];
}

/** Makes the outlines of one camera's frames. */
export function outliner(masks: Mask[]): (frame: Frame) => Outline {
  const corners = [-0.5, 0.5, 1.5].flatMap((x) => [-0.5, 0.5, 1.5].map((y) => [x, y] as const));
  const isMasked = Array.from({ length: COLUMNS * ROWS }, (_, cell) =>
    masks.some((polygon) =>
      corners.some(([x, y]) =>
        zoneHolds({ polygon }, placeOf((cell % COLUMNS) + x, Math.floor(cell / COLUMNS) + y)),
      ),
    ),
  );
  return ({ pixels, width, height }) => {
    const sums = new Uint16Array(COLUMNS * ROWS);
    const samplesAcross = COLUMNS * SAMPLES_ALONG_CELL;
    for (let row = 0; row < ROWS * SAMPLES_ALONG_CELL; row++) {
      const [, y] = placeOf(0, (row + 0.5) / SAMPLES_ALONG_CELL);
      const rowStart = Math.floor(y * height) * width;
      const firstCell = Math.floor(row / SAMPLES_ALONG_CELL) * COLUMNS;
      for (let column = 0; column < samplesAcross; column++) {
        const at = (rowStart + Math.floor(((column + 0.5) * width) / samplesAcross)) * 3;
        const cell = firstCell + Math.floor(column / SAMPLES_ALONG_CELL);
        sums[cell] = (sums[cell] ?? 0) + (pixels[at + 1] ?? 0);
      }
    }
    return Uint8Array.from(sums, (sum, cell) =>
      isMasked[cell] ? 0 : Math.max(1, Math.round(sum / SAMPLES_ALONG_CELL ** 2)),
    );
  };
}
