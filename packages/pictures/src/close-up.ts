import { type Box, centreOf, type Frame } from '@banksman/domain';
import { toSharp } from './codec.ts';

const SURROUNDINGS = 1.3;

/** A square JPEG of one box, outlined, with some of what is around it. */
export function closeUp(frame: Frame, box: Box, side: number): Promise<Buffer> {
  const reach = Math.max(8, SURROUNDINGS * Math.max(box[2], box[3]));
  const [width, height] = [frame.width, frame.height].map((most) =>
    Math.min(most, Math.ceil(reach)),
  ) as [number, number];
  const [x, y] = centreOf(box);
  const left = Math.round(Math.max(0, Math.min(x - width / 2, frame.width - width)));
  const top = Math.round(Math.max(0, Math.min(y - height / 2, frame.height - height)));
  const outline = `<svg width="${side}" height="${side}" viewBox="${left} ${top} ${width} ${height}">
    <rect x="${box[0]}" y="${box[1]}" width="${box[2]}" height="${box[3]}" fill="none" stroke="cyan"
      stroke-width="${Math.max(width, height) / 120}"/></svg>`;
  return toSharp(frame)
    .extract({ left, top, width, height })
    .resize(side, side, { fit: 'contain' })
    .composite([{ input: Buffer.from(outline) }])
    .jpeg()
    .toBuffer();
}
