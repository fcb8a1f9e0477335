import { randomUUID } from 'node:crypto';
import { appendFile } from 'node:fs/promises';
import { instantOf, messageOf, type Segment } from '@banksman/domain';
import { checkRoom, dayOf, placeFor } from '@banksman/evidence';
import {
  clusterOf,
  type Format,
  isPlayable,
  NEXT_PACKET_SECONDS,
  type Packet,
} from '@banksman/video';

/** A clip keeps whole segments from being deleted, so they are short. */
const SEGMENT_SECONDS = 10;
/** No more than this is lost in a crash, and a new violation's clip plays at once. */
const FLUSH_SECONDS = 1;
const MAX_UNWRITTEN_BYTES = 128e6;

interface Open {
  segment: Segment;
  format: Format;
  /** Of the newest packet taken. `segment.to` is of the newest written. */
  reached: number;
  flushedAt: number;
  pending: Buffer[];
  /** Nothing if it could not be made, or a write to it has failed. */
  file: string | undefined;
}

/** Copies one camera's packets into short files. A disk that fails costs the analysis nothing. */
export class Recorder {
  problem: string | null = null;
  readonly #media: string;
  readonly #cameraId: string;
  readonly #onBegun: () => void;
  readonly #changed = new Set<Segment>();
  #open: Open | undefined;
  #writing: Promise<void> = Promise.resolve();
  #unwrittenBytes = 0;

  /** `onBegun` is called before a file is made, so that a row can name it first. */
  constructor(media: string, cameraId: string, onBegun: () => void) {
    this.#media = media;
    this.#cameraId = cameraId;
    this.#onBegun = onBegun;
  }

  add(packet: Packet): void {
    const before = this.#open;
    const follows =
      before?.format === packet.format &&
      Math.abs(packet.time - before.reached) <= NEXT_PACKET_SECONDS &&
      this.#unwrittenBytes < MAX_UNWRITTEN_BYTES;
    const playable = packet.isKey && isPlayable(packet);
    const isDue =
      before &&
      packet.isKey &&
      (packet.time - before.segment.from >= SEGMENT_SECONDS ||
        playable !== before.segment.playable);
    if (!follows || isDue) {
      void this.close();
    }
    if (!this.#open && packet.isKey && this.#unwrittenBytes < MAX_UNWRITTEN_BYTES) {
      this.#begin(packet, playable, follows && before.file ? before.segment.run : randomUUID());
    }
    const open = this.#open;
    if (open) {
      open.pending.push(clusterOf(packet, open.segment.from));
      open.reached = Math.max(open.reached, packet.time);
      if (open.reached - open.flushedAt >= FLUSH_SECONDS) {
        this.#flush(open);
      }
    }
  }

  notePeople(count: number): void {
    const segment = this.#open?.segment;
    if (segment) {
      segment.people = Math.max(segment.people, count);
    }
  }

  /** The segments that have begun or grown since the last call. */
  drain(): Segment[] {
    const segments = [...this.#changed].map((segment) => ({ ...segment }));
    this.#changed.clear();
    return segments;
  }

  /** Ends the present segment. The next keyframe begins another. */
  close(): Promise<void> {
    if (this.#open) {
      this.#flush(this.#open);
      this.#open = undefined;
    }
    return this.#writing;
  }

  #begin({ time, format }: Packet, playable: boolean, run: string): void {
    const from = Math.floor(time * 1000) / 1000;
    const name = instantOf(from).slice(11, -1).replaceAll(':', '-');
    const path = `recordings/${dayOf(from)}/${this.#cameraId}/${name}.mkv`;
    const segment = { path, run, from, to: from, playable, people: 0 };
    const times = { reached: from, flushedAt: from };
    const open: Open = { segment, format, ...times, pending: [format.header], file: undefined };
    this.#open = open;
    this.#write(open, async () => {
      await checkRoom(this.#media);
      const file = await placeFor(this.#media, path);
      this.#changed.add(segment);
      this.#onBegun();
      open.file = file;
    });
  }

  #flush(open: Open): void {
    const bytes = Buffer.concat(open.pending.splice(0));
    const { reached, segment } = open;
    open.flushedAt = reached;
    this.#unwrittenBytes += bytes.length;
    this.#write(open, async () => {
      this.#unwrittenBytes -= bytes.length;
      if (open.file) {
        await appendFile(open.file, bytes);
        segment.to = reached;
        this.#changed.add(segment);
        this.problem = null;
      }
    });
  }

  #write(open: Open, step: () => Promise<void>): void {
    this.#writing = this.#writing.then(step).catch((error) => {
      open.file = undefined;
      this.problem = `Nothing is being recorded. ${messageOf(error).split(',', 1)}`;
    });
  }
}
