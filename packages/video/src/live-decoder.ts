import { PassThrough } from 'node:stream';
import { ANALYSED_FPS, type SourcedFrame } from '@banksman/domain';
import { logFailure } from '@banksman/service';
import { NEXT_PACKET_SECONDS } from './camera-stream.ts';
import { decode } from './decode.ts';
import { clusterOf, type Packet } from './matroska.ts';
import { DECODE_OPTIONS, LEAD_SECONDS } from './packets.ts';

const RESHAPED = /Changing video frame properties on the fly/;
/** A decoder that is this far behind its packets will not catch up. */
const MAX_LAG_SECONDS = 6;
/** It holds back this many packets at most however fast it is, which is long on a slow camera. */
const HELD_PACKETS = 6;
/** A second thread holds back one more, and only a wider picture than this needs it. */
const ONE_THREAD_WIDTH = 1920;

/** One ffmpeg that turns a camera's packets into frames as they come, for as long as it can. */
export class LiveDecoder {
  /** Why it can go no further. Another must then take over, from a keyframe. */
  spent: 'reshaped' | 'failed' | undefined;
  readonly #input = new PassThrough();
  readonly #stopping = new AbortController();
  readonly #loop: Promise<void>;
  readonly #from: number;
  #reached: number;
  #recent: number[] = [];

  /** `backlog` runs from a keyframe to the newest packet, at which the frames begin. */
  constructor(backlog: Packet[], onFrame: (frame: SourcedFrame, time: number) => void) {
    this.#from = backlog.at(-1)?.time ?? 0;
    this.#reached = this.#from;
    this.#input.write(backlog[0]?.format.header);
    this.#loop = this.#run(onFrame, (backlog[0]?.format.width ?? 0) > ONE_THREAD_WIDTH ? 2 : 1)
      .catch(logFailure('Could not decode a stream'))
      .then(() => {
        this.spent ??= 'failed';
      });
    for (const packet of backlog) {
      this.#input.write(clusterOf(packet, this.#from - LEAD_SECONDS));
    }
  }

  add(packet: Packet): void {
    const step = packet.time - (this.#recent.at(-1) ?? this.#from);
    this.#recent = [...this.#recent, packet.time].slice(-HELD_PACKETS);
    const lag = Math.min(...this.#recent) - this.#reached;
    const clockHasJumped = step < -MAX_LAG_SECONDS || step > 2 * NEXT_PACKET_SECONDS;
    if (lag > MAX_LAG_SECONDS || clockHasJumped) {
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

  async #run(onFrame: (frame: SourcedFrame, time: number) => void, threads: number): Promise<void> {
    const { signal } = this.#stopping;
    const onLine = (line: string) => {
      this.spent ??= RESHAPED.test(line) ? 'reshaped' : undefined;
    };
    const inputOptions = [...DECODE_OPTIONS, '-threads', String(threads)];
    const input = { input: this.#input, inputOptions, signal, onLine };
    let count = 0;
    for await (const frame of decode(input, { fps: ANALYSED_FPS, from: LEAD_SECONDS })) {
      this.#reached = this.#from + count++ / ANALYSED_FPS;
      if (!this.spent && !signal.aborted) {
        onFrame(frame, this.#reached);
      }
    }
  }
}
