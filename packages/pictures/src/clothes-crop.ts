import {
  type Box,
  type Crop,
  carried,
  type Frame,
  longSide,
  type Sighting,
  scaleBox,
  stripOf,
} from '@banksman/domain';
import { encodeJpeg } from './codec.ts';

/** More than the workwear network looks at, and enough for an operator to tell a uniform. */
const MAX_SIDE = 320;
const JPEG_QUALITY = 92;
/** The workwear network has learnt heads covered with this grey. */
const BLANK = 128;
/** Of someone whose head has not been found, this share of their height is covered. */
const HEAD_SHARE = 0.25;

function headOf({ head, box: [x, y, width, height] }: Sighting): Box {
  return head ?? [x, y, width, HEAD_SHARE * height];
}

/** Cuts someone out of a frame, and covers everyone's head: teaching is about clothes. */
export async function clothesCrop(
  frame: Frame,
  person: Box,
  everyone: Sighting[],
): Promise<Crop<Buffer>> {
  const { strip, boxes } = stripOf(frame, [person]);
  const [box = person] = boxes;
  for (const [x, y, width, height] of everyone.map((one) => carried(headOf(one), person, box))) {
    const left = Math.max(0, Math.floor(x));
    const right = Math.min(strip.width, Math.ceil(x + width));
    const bottom = left < right ? Math.min(strip.height, y + height) : 0;
    for (let row = Math.max(0, Math.floor(y)); row < bottom; row++) {
      strip.pixels.fill(BLANK, (row * strip.width + left) * 3, (row * strip.width + right) * 3);
    }
  }
  return {
    jpeg: await encodeJpeg(strip, MAX_SIDE, JPEG_QUALITY),
    box: scaleBox(box, Math.min(1, MAX_SIDE / longSide(strip))),
  };
}
