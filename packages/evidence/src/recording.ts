import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { type Database, segmentsIn } from '@banksman/db';
import {
  codeOf,
  type Frame,
  SEGMENT_JOIN_SECONDS,
  type Segment,
  type Size,
  type Span,
} from '@banksman/domain';
import { copyToMp4, decodePackets, type Packet, rateOf, readPackets } from '@banksman/video';
import type { Footage } from './footage.ts';

const MIN_SECONDS = 0.2;

/** Segments that one decoder can take in one go, and the part of them that is wanted. */
interface Run extends Span {
  segments: Segment[];
  fps: number;
}

async function* packetsIn(media: string, segment: Segment): AsyncGenerator<Packet> {
  try {
    yield* readPackets(createReadStream(join(media, segment.path)), segment.from);
  } catch (error) {
    // Retention may have just deleted it.
    if (codeOf(error) !== 'ENOENT') {
      throw error;
    }
  }
}

/** From the last keyframe before the run's start. */
async function* packetsOf(media: string, { segments, from, to }: Run): AsyncGenerator<Packet> {
  let lead: Packet[] | undefined = [];
  for (const segment of segments) {
    for await (const packet of packetsIn(media, segment)) {
      if (lead && packet.time <= from) {
        lead = packet.isKey ? [] : lead;
        lead.push(packet);
        continue;
      }
      yield* lead ?? [];
      lead = undefined;
      if (packet.time > to) {
        return;
      }
      yield packet;
    }
  }
}

function unbroken(segments: Segment[]): Segment[][] {
  const groups: Segment[][] = [];
  for (const [index, segment] of segments.entries()) {
    const before = segments[index - 1];
    if (before?.run !== segment.run || segment.from - before.to > SEGMENT_JOIN_SECONDS) {
      groups.push([]);
    }
    groups.at(-1)?.push(segment);
  }
  return groups;
}

async function runsOf(media: string, segments: Segment[], span: Span): Promise<Run[]> {
  const runs: Run[] = [];
  for (const group of unbroken(segments)) {
    // The newest file is ahead of its row, so the end is read from the file.
    const times: number[] = [];
    for (const segment of group.slice(-2)) {
      for await (const { time } of packetsIn(media, segment)) {
        times.push(time);
      }
    }
    const from = Math.max(span.from, group[0]?.from ?? 0, runs.at(-1)?.to ?? 0);
    const to = Math.min(
      span.to,
      times.reduce((a, b) => Math.max(a, b), 0),
    );
    if (to - from >= MIN_SECONDS) {
      runs.push({ segments: group, from, to, fps: rateOf(times) ?? 1 });
    }
  }
  return runs;
}

/** Time in which nothing was recorded is black, so that the video's clock stays true. */
async function* framesOf(media: string, runs: Run[], fps: number, maxSide: number) {
  let size: Size | undefined;
  let next = runs[0]?.from ?? 0;
  for (const run of runs) {
    if (size) {
      const black: Frame = { ...size, pixels: Buffer.alloc(size.width * size.height * 3) };
      for (; next < run.from; next += 1 / fps) {
        yield black;
      }
    }
    next = Math.max(next, run.from);
    const sampling = { fps, from: next, size: size ?? maxSide };
    for await (const frame of decodePackets(packetsOf(media, run), sampling, true)) {
      size = { width: frame.width, height: frame.height };
      next += 1 / fps;
      yield frame;
    }
  }
}

/** What there is of a span in a camera's recording, if anything. */
export async function recordedFootage(
  sql: Database,
  media: string,
  cameraId: string,
  wanted: Span,
): Promise<Footage | undefined> {
  const runs = await runsOf(media, await segmentsIn(sql, cameraId, wanted), wanted);
  const [first] = runs;
  if (!first) {
    return undefined;
  }
  const span = { from: first.from, to: runs.at(-1)?.to ?? first.to };
  const isPlayable = runs.length === 1 && first.segments.every(({ playable }) => playable);
  return {
    span,
    fps: Math.max(...runs.map(({ fps }) => fps)),
    frames: (fps, maxSide) => framesOf(media, runs, fps, maxSide),
    copyTo: isPlayable ? (path) => copyToMp4(path, packetsOf(media, first), span) : undefined,
  };
}
