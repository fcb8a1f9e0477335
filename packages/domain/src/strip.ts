import type { Box } from './box.ts';
import type { Frame } from './frame.ts';

/** Of a person's longer side. It holds all that the gear and workwear networks look at. */
const MARGIN = 0.15;

/**
 * Cuts people out of a frame and lays them side by side, unscaled: far fewer pixels to send or
 * convert. Beyond the frame's edge is black, and someone at its top is at the strip's top.
 */
export function stripOf(frame: Frame, people: Box[]): { strip: Frame; boxes: Box[] } {
  let width = 0;
  const patches = people.map((box) => {
    const [x, y, across, down] = box;
    const margin = MARGIN * Math.max(across, down) + 2;
    const left = Math.floor(x - margin);
    const top = Math.max(0, Math.floor(y - margin));
    const right = Math.ceil(x + across + margin);
    const bottom = Math.min(frame.height, Math.ceil(y + down) + 2);
    const shift = width - left;
    width += right - left;
    return { left, top, right, bottom, shift, moved: [x + shift, y - top, across, down] as Box };
  });
  const height = Math.max(1, ...patches.map(({ top, bottom }) => bottom - top));
  const pixels = new Uint8Array(width * height * 3);
  for (const { left, top, right, bottom, shift } of patches) {
    const [from, to] = [Math.max(0, left), Math.min(frame.width, right)];
    for (let row = top; row < bottom; row++) {
      const line = frame.pixels.subarray(
        (row * frame.width + from) * 3,
        (row * frame.width + to) * 3,
      );
      pixels.set(line, ((row - top) * width + from + shift) * 3);
    }
  }
  return { strip: { width, height, pixels }, boxes: patches.map(({ moved }) => moved) };
}

/** Splits people into groups of like height, each small enough for one strip. */
export function inGroups<Person extends { box: Box }>(people: Person[], size: number): Person[][] {
  const byHeight = people.toSorted((a, b) => a.box[3] - b.box[3]);
  return Array.from({ length: Math.ceil(people.length / size) }, (_, group) =>
    byHeight.slice(group * size, (group + 1) * size),
  );
}
