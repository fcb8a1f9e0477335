import type { Size } from '@banksman/domain';

/** What ffmpeg says of its input, gathered from the lines that it prints. */
export class StreamFacts {
  codec: string | undefined;
  /** As stored, before any rotation. */
  size: Size | undefined;
  fps: number | undefined;
  seconds: number | undefined;
  format: string | undefined;
  rotated = false;
  #pastInput = false;

  readonly read = (line: string): void => {
    this.#pastInput ||= /^(Output #|Stream mapping)/.test(line);
    if (this.#pastInput) {
      return;
    }
    this.format ??= /^Input #0, (\S+), from/.exec(line)?.[1];
    this.rotated ||= /rotation of -?[1-9]/.test(line);
    const [, hours, minutes, seconds] = /^ +Duration: (\d+):(\d+):([\d.]+)/.exec(line) ?? [];
    if (seconds) {
      this.seconds = Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
    }
    const [, codec, width, height] = /^ +Stream #.*: Video: (\w+).*, (\d+)x(\d+)/.exec(line) ?? [];
    if (codec && !this.codec && !line.includes('(attached pic)')) {
      this.codec = codec;
      this.size = { width: Number(width), height: Number(height) };
      const rate = /([\d.]+) fps/.exec(line) ?? /([\d.]+) tbr/.exec(line);
      this.fps = rate ? Number(rate[1]) : undefined;
    }
  };

  /** The source's size, turned the way that its decoded frame is. */
  sourceOf(frame: Size): Size {
    const { width, height } = this.size ?? frame;
    const turned = width > height !== frame.width > frame.height;
    return turned ? { width: height, height: width } : { width, height };
  }
}
