import {
  type Frame,
  longSide,
  messageOf,
  type Size,
  type SourcedFrame,
  UserError,
} from '@banksman/domain';
import sharp, { type Sharp } from 'sharp';

sharp.cache(false);

/** Far above any camera or drone, and still quick to refuse. */
const MAX_MEGAPIXELS = 250;
const JPEG_QUALITY = 80;

export function toSharp({ pixels, width, height }: Frame): Sharp {
  return sharp(pixels, { raw: { width, height, channels: 3 } });
}

export async function toFrame(picture: Sharp): Promise<Frame> {
  const { data, info } = await picture
    .removeAlpha()
    .toColourspace('srgb')
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, pixels: data };
}

function fitWithin(picture: Sharp, side: number): Sharp {
  return picture.resize(side, side, { fit: 'inside', withoutEnlargement: true });
}

export async function shrink(frame: Frame, maxSide: number): Promise<Frame> {
  return longSide(frame) > maxSide ? toFrame(fitWithin(toSharp(frame), maxSide)) : frame;
}

/** A file's path, or its bytes. */
type Source = string | Uint8Array;

async function withPicture<Result>(source: Source, use: (picture: Sharp) => Promise<Result>) {
  try {
    const limitInputPixels = MAX_MEGAPIXELS * 1e6;
    return await use(sharp(source, { autoOrient: true, failOn: 'truncated', limitInputPixels }));
  } catch (error) {
    const name = typeof source === 'string' ? source : 'The file';
    throw new UserError(`${name} ${whyUnreadable(messageOf(error))}.`);
  }
}

/** A picture's size when upright, from its header alone. */
export function pictureSize(path: string): Promise<Size> {
  return withPicture(path, async (picture) => (await picture.metadata()).autoOrient);
}

/** Reads a picture upright, and shrinks it if a side is longer than `maxSide`. */
export function readPicture(file: Source, maxSide: number): Promise<SourcedFrame> {
  return withPicture(file, async (picture) => {
    const { autoOrient: source } = await picture.metadata();
    const opaque = picture.flatten({ background: 'white' });
    return { ...(await toFrame(fitWithin(opaque, maxSide))), source };
  });
}

function whyUnreadable(reason: string): string {
  if (reason.includes('file is missing')) {
    return 'does not exist';
  }
  if (reason.includes('pixel limit')) {
    return `is larger than ${MAX_MEGAPIXELS} megapixels`;
  }
  if (reason.includes('unsupported image format')) {
    return 'is not a JPEG, PNG, WebP, AVIF, TIFF or GIF picture';
  }
  return `could not be read: ${reason}`;
}

export function encodeJpeg(frame: Frame, maxSide = longSide(frame), quality = JPEG_QUALITY) {
  return fitWithin(toSharp(frame), maxSide).jpeg({ quality, optimiseCoding: false }).toBuffer();
}

/** Draws an SVG document, as rows of red, green, blue and alpha bytes. */
export function rasterise(svg: string): Promise<Buffer> {
  return sharp(Buffer.from(svg)).ensureAlpha().raw().toBuffer();
}

/** Writes a picture in the format that its name's ending gives. */
export async function writePicture(path: string, frame: Frame): Promise<void> {
  await toSharp(frame).toFile(path);
}
