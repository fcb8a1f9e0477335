import type { SourcedFrame } from '@banksman/domain';
import { streamCamera } from './camera-stream.ts';
import type { Packet } from './matroska.ts';
import { decodePackets } from './packets.ts';
import { knock, type StreamEnd } from './stream-end.ts';

/** Someone is waiting for the answer. */
const PATIENCE_SECONDS = 15;
const MEASURED_SECONDS = 1.5;

export interface Probed {
  codec: string;
  fps: number | null;
  frame: SourcedFrame;
}

/** Frames a second, from the usual step between packets' times. */
export function rateOf(inAnyOrder: number[]): number | null {
  const times = inAnyOrder.toSorted((a, b) => a - b);
  const steps = times.slice(1).map((time, index) => time - (times[index] ?? 0));
  const usual = steps.toSorted((a, b) => a - b)[steps.length >> 1] ?? 0;
  const alike = steps.filter((step) => step > 0 && step < 1.5 * usual);
  const rate = alike.length / alike.reduce((sum, step) => sum + step, 0);
  return alike.length > 0 ? Math.round(rate) || rate : null;
}

/** Watches a stream for a moment. */
export async function probeCamera(url: string): Promise<Probed | StreamEnd> {
  const enough = new AbortController();
  const packets: Packet[] = [];
  const cameraTimes: number[] = [];
  const gather = (packet: Packet, cameraTime: number) => {
    packets.push(packet);
    cameraTimes.push(cameraTime);
    if (Math.abs(packet.time - (packets[0]?.time ?? 0)) >= MEASURED_SECONDS) {
      enough.abort();
    }
  };
  const end =
    (await knock(url, enough.signal)) ??
    (await streamCamera(url, gather, enough.signal, PATIENCE_SECONDS));
  const [first] = packets;
  if (!first) {
    return end;
  }
  for await (const frame of decodePackets(packets, { fps: 25, from: first.time })) {
    return { codec: first.format.codec, fps: rateOf(cameraTimes), frame };
  }
  return { message: UNDECODABLE, refusedLogin: false };
}

export const UNDECODABLE =
  'No video: its pictures cannot be decoded. Set it to H.264, with stream encryption off.';
