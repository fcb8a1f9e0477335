import { Readable } from 'node:stream';
import { readFfmpeg } from './ffmpeg.ts';
import { type Packet, readPackets } from './matroska.ts';
import { StreamClock } from './stream-clock.ts';
import { endOf, STOPPED, type StreamEnd } from './stream-end.ts';

/** Some cameras take 40 s to send their first keyframe. */
const FIRST_PACKET_SECONDS = 60;
export const NEXT_PACKET_SECONDS = 8;
/** ffmpeg gives what it read while connecting in one burst, whose last packet is on time. */
const BURST_SECONDS = 0.1;

/** The URL goes to ffmpeg on a pipe, because `ps` shows arguments to every user. */
function concatScript(url: string): Readable {
  const lines = [
    'ffconcat version 1.0',
    `file '${url.replaceAll("'", String.raw`'\''`)}'`,
    'option rtsp_transport tcp',
    'option allowed_media_types video',
    `option timeout ${FIRST_PACKET_SECONDS * 1e6}`,
    `option analyzeduration ${FIRST_PACKET_SECONDS * 1e6}`,
    'option probesize 100000000',
    'option fpsprobesize 0',
  ];
  return Readable.from([`${lines.join('\n')}\n`]);
}

const INPUT_OPTIONS = [
  ...['-f', 'concat', '-safe', '0', '-protocol_whitelist', 'pipe,fd,rtsp,rtsps,rtp,tcp,tls'],
  ...['-analyzeduration', '1', '-fpsprobesize', '0', '-threads', '1'],
];
const OUTPUT_OPTIONS = [
  ...['-map', '0:V:0', '-c', 'copy', '-map_metadata', '-1'],
  // Some cameras send a packet with no timestamp, which Matroska refuses.
  ...['-bsf:v', String.raw`setts=pts=if(eq(PTS\,NOPTS)\,max(PREV_OUTPTS\,0)\,PTS):dts=DTS`],
  ...['-f', 'matroska', '-live', '1', '-write_crc32', '0', '-cluster_size_limit', '0'],
  ...['-flush_packets', '1'],
];

/**
 * Hands over a camera's packets, from a keyframe and timed by the server's clock, until its stream
 * ends or the signal aborts.
 */
export async function streamCamera(
  url: string,
  onPacket: (packet: Packet, cameraTime: number) => void,
  signal: AbortSignal,
  patienceSeconds = FIRST_PACKET_SECONDS,
): Promise<StreamEnd> {
  if (signal.aborted) {
    return STOPPED;
  }
  const ending = new AbortController();
  const end = () => ending.abort();
  signal.addEventListener('abort', end);
  const job = { input: concatScript(url), inputOptions: INPUT_OPTIONS, signal: ending.signal };
  const packets = readFfmpeg({ ...job, outputOptions: OUTPUT_OPTIONS }, readPackets);
  let watchdog = setTimeout(end, patienceSeconds * 1000);
  let clock: StreamClock | undefined;
  const burst: { packet: Packet; arrival: number }[] = [];
  try {
    let next = await packets.next();
    for (; !next.done; next = await packets.next()) {
      clearTimeout(watchdog);
      watchdog = setTimeout(end, NEXT_PACKET_SECONDS * 1000);
      const arrival = Date.now() / 1000;
      burst.push({ packet: next.value, arrival });
      if (Math.abs(arrival - (burst[0]?.arrival ?? 0)) >= BURST_SECONDS) {
        clock ??= new StreamClock(next.value.time, arrival);
      }
      for (const { packet } of clock ? burst.splice(0) : []) {
        onPacket({ ...packet, time: clock?.timeOf(packet.time, arrival) ?? arrival }, packet.time);
      }
    }
    return clock ? STOPPED : endOf(next.value.lines.join('\n').replaceAll(url, ''));
  } finally {
    clearTimeout(watchdog);
    signal.removeEventListener('abort', end);
    await packets.return({ succeeded: false, lines: [] });
  }
}
