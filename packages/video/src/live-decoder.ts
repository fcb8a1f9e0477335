import { PassThrough } from 'node:stream';
import { ANALYSED_FPS, type SourcedFrame } from '@banksman/domain';
import { logFailure } from '@banksman/service';
import { decode } from './decode.ts';
import { clusterOf, type Packet } from './matroska.ts';
import { DECODE_OPTIONS, LEAD_SECONDS } from './packets.ts';

const RESHAPED = /Changing video frame properties on the fly/;
/** A decoder that is this far behind its packets will not catch up. */
const MAX_LAG_SECONDS = 6;

/** One ffmpeg that turns a camera's packets into frames as they come, for as long as it can. */
export class LiveDecoder {
  /** Why it can go no further. Another must then take over, from a keyframe. */
  spent: 'reshaped' | 'failed' | undefined;
  readonly #input = new PassThrough();
  readonly #stopping = new AbortController();
  readonly #loop: Promise<void>;
  readonly #from: number;
  #reached: number;

  /** `backlog` runs from a keyframe to the newest packet, at which the frames begin. */
  constructor(backlog: Packet[], onFrame: (frame: SourcedFrame, time: number) => void) {
    this.#from = backlog.at(-1)?.time ?? 0;
    this.#reached = this.#from;
    this.#input.write(backlog[0]?.format.header);
    this.#loop = this.#run(onFrame)
      .catch(logFailure('Could not decode a stream'))
      .then(() => {
        this.spent ??= 'failed';
      });
    for (const packet of backlog) {
      this.#input.write(clusterOf(packet, this.#from - LEAD_SECONDS));
    }
  }

  add(packet: Packet): void {
    if (Math.abs(packet.time - this.#reached) > MAX_LAG_SECONDS) {
      this.spent ??= 'failed';
    }
    if (!this.spent) {
      this.#input.write(clusterOf(packet, this.#from - LEAD_SECONDS));
    }
  }

  close(): Promise<void> {
    this.#stopping.abort();
    return this.#loop;
  }

  async #run(onFrame: (frame: SourcedFrame, time: number) => void): Promise<void> {
    const { signal } = this.#stopping;
    const onLine = (line: string) => {
      this.spent ??= RESHAPED.test(line) ? 'reshaped' : undefined;
    };
    const input = { input: this.#input, inputOptions: DECODE_OPTIONS, signal, onLine };
    let count = 0;
    for await (const frame of decode(input, { fps: ANALYSED_FPS, from: LEAD_SECONDS })) {
      this.#reached = this.#from + count++ / ANALYSED_FPS;
      if (!this.spent && !signal.aborted) {
        onFrame(frame, this.#reached);
      }
    }
  }
}
