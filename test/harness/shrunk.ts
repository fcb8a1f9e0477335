import { longSide, scaleBox, stripOf } from '@banksman/domain';
import { compressed, shrink } from '@banksman/pictures';

const CAMERA_QUALITY = 50;

export const isStanding = (box, height) => box[3] >= height && box[3] >= 2 * box[2];

/** Someone as a camera would send them at this height in pixels. */
export async function shrunk(frame, person, height) {
  const {
    strip,
    boxes: [box],
  } = stripOf(frame, [person]);
  const small = await shrink(strip, Math.round((longSide(strip) * height) / box[3]));
  return {
    frame: await compressed(small, CAMERA_QUALITY),
    person: { box: scaleBox(box, small.height / strip.height), score: 1 },
  };
}
