import type { Frame } from '@banksman/domain';
import sharp from 'sharp';
import { encodeJpeg, toFrame, toSharp } from './codec.ts';

/** As an infrared camera gives it, as far as colour goes. */
export async function greyed(frame: Frame): Promise<Frame> {
  const luma: [number, number, number] = [0.299, 0.587, 0.114];
  return toFrame(toSharp(frame).recomb([luma, luma, luma]));
}

/** After a round through JPEG, at a quality from 1 to 100. */
export async function compressed(frame: Frame, quality: number): Promise<Frame> {
  return toFrame(sharp(await encodeJpeg(frame, undefined, quality)));
}
