import type { Frame } from '@banksman/domain';

/** Splits a stream of PPM pictures into frames. Each picture's header gives its size. */
export async function* readFrames(chunks: AsyncIterable<Buffer>): AsyncGenerator<Frame> {
  let header = '';
  let frame: Frame | undefined;
  let filled = 0;
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; ) {
      if (!frame) {
        header += String.fromCharCode(chunk.readUInt8(at++));
        const [, width, height] = (/^P6\n(\d+) (\d+)\n255\n$/.exec(header) ?? []).map(Number);
        if (width && height) {
          frame = { width, height, pixels: Buffer.allocUnsafeSlow(width * height * 3) };
          header = '';
          filled = 0;
        }
        continue;
      }
      const copied = chunk.copy(frame.pixels, filled, at);
      at += copied;
      filled += copied;
      if (filled === frame.pixels.length) {
        yield frame;
        frame = undefined;
      }
    }
  }
}
