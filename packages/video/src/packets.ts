import { Readable } from 'node:stream';
import type { Span } from '@banksman/domain';
import { decode, type Sampling } from './decode.ts';
import { writeWhole } from './encode.ts';
import { runFfmpeg } from './ffmpeg.ts';
import { clusterOf, type Packet } from './matroska.ts';

/** Timestamps count from this long before the first frame wanted, which is past any keyframe. */
export const LEAD_SECONDS = 3600;

/** Packets of one format, from a keyframe on. */
export type Packets = AsyncIterable<Packet> | Iterable<Packet>;

const READ_AS_SENT = ['-f', 'matroska', '-copyts'];

/** The filters are kept through a change of size, so that the frames keep their times. */
export const DECODE_OPTIONS = [
  ...READ_AS_SENT,
  ...['-analyzeduration', '1', '-fpsprobesize', '0', '-reinit_filter', '0'],
];

function matroskaOf(packets: Packets, from: number): Readable {
  async function* bytes() {
    let begun = false;
    for await (const packet of packets) {
      if (!begun) {
        begun = true;
        yield packet.format.header;
      }
      yield clusterOf(packet, from - LEAD_SECONDS);
    }
  }
  return Readable.from(bytes(), { objectMode: false });
}

/** Frames at a fixed rate, of which the first shows the moment `from`. */
export function decodePackets(
  packets: Packets,
  sampling: Sampling & { from: number },
  inBackground = false,
) {
  const input = matroskaOf(packets, sampling.from);
  return decode(
    { inBackground, input, inputOptions: DECODE_OPTIONS },
    { ...sampling, from: LEAD_SECONDS },
  );
}

/** Puts packets in an MP4 as they are. Those before the span are there, but players skip them. */
export function copyToMp4(path: string, packets: Packets, { from }: Span): Promise<void> {
  return writeWhole(path, (output) =>
    runFfmpeg({
      input: matroskaOf(packets, from),
      inputOptions: READ_AS_SENT,
      output,
      outputOptions: [
        ...['-c', 'copy', '-output_ts_offset', String(-LEAD_SECONDS)],
        ...['-video_track_timescale', '90000', '-movflags', '+faststart'],
      ],
    }),
  );
}
