/**
 * The little of Matroska that one copied stream needs. It holds every codec that cameras send, and a
 * file that is cut off anywhere can still be read.
 */

const ID = {
  segment: 0x18538067,
  tracks: 0x1654ae6b,
  track: 0xae,
  codec: 0x86,
  codecSettings: 0x63a2,
  video: 0xe0,
  width: 0xb0,
  cluster: 0x1f43b675,
  timestamp: 0xe7,
  simpleBlock: 0xa3,
  blockGroup: 0xa0,
  block: 0xa1,
  reference: 0xfb,
};
const CONTAINERS = [ID.segment, ID.tracks, ID.track, ID.video, ID.cluster];
const KEY_FLAG = 0x80;
/** A block begins with its track, its time within the cluster, and its flags. */
const BLOCK_HEAD_BYTES = 4;
const MAX_ELEMENT_BYTES = 64 * 1024 ** 2;

const CODEC_NAMES: Record<string, string> = {
  'V_MPEG4/ISO/AVC': 'H.264',
  'V_MPEGH/ISO/HEVC': 'H.265',
  V_MJPEG: 'MJPEG',
};

/** What a decoder must know before any packet. One connection's packets share one object. */
export interface Format {
  header: Buffer;
  codec: string;
  settings: Buffer;
  /** At the start. It can change. */
  width: number;
}

/** One encoded picture. */
export interface Packet {
  format: Format;
  /** When it is to be shown, in seconds. */
  time: number;
  isKey: boolean;
  data: Buffer;
}

/** An element's id, and where its content starts and ends. Nothing if its head is not all there. */
function elementAt(bytes: Buffer, at: number) {
  const lengthAt = (place: number) => Math.clz32(bytes[place] ?? 0xff) - 23;
  const sizeAt = at + lengthAt(at);
  const start = sizeAt + lengthAt(sizeAt);
  if (start > bytes.length) {
    return undefined;
  }
  const id = numberIn(bytes.subarray(at, sizeAt));
  const size = numberIn(bytes.subarray(sizeAt, start), 0xff >> (start - sizeAt));
  return { id, start, end: CONTAINERS.includes(id) ? start : start + size };
}

function numberIn(bytes: Buffer, firstBits = 0xff): number {
  return bytes.reduce((sum, byte, index) => sum * 256 + (index ? byte : byte & firstBits), 0);
}

/** Yields each element but for the containers' content, which is the elements that follow them. */
async function* readElements(chunks: AsyncIterable<Buffer>) {
  let pending: Buffer[] = [];
  let missing = 0;
  for await (const chunk of chunks) {
    pending.push(chunk);
    missing -= chunk.length;
    if (missing > 0) {
      continue;
    }
    const bytes = Buffer.concat(pending);
    let at = 0;
    let next = elementAt(bytes, at);
    for (; next && next.end <= bytes.length; next = elementAt(bytes, at)) {
      const content = bytes.subarray(next.start, next.end);
      yield { id: next.id, content, whole: bytes.subarray(at, next.end) };
      at = next.end;
    }
    pending = [bytes.subarray(at)];
    missing = (next?.end ?? 0) - bytes.length;
    if (missing > MAX_ELEMENT_BYTES) {
      return;
    }
  }
}

function blockInGroup(group: Buffer): { block: Buffer | undefined; isKey: boolean } {
  const parts = new Map<number, Buffer>();
  for (let part = elementAt(group, 0); part; part = elementAt(group, part.end)) {
    parts.set(part.id, group.subarray(part.start, part.end));
  }
  return { block: parts.get(ID.block), isKey: !parts.has(ID.reference) };
}

function formatOf(head: Buffer[], fields: Map<number, Buffer>): Format {
  const field = (id: number) => fields.get(id) ?? Buffer.alloc(0);
  const codec = field(ID.codec).toString();
  return {
    header: Buffer.concat(head),
    codec: CODEC_NAMES[codec] ?? codec,
    settings: field(ID.codecSettings),
    width: numberIn(field(ID.width)),
  };
}

/** The packets of a one-track stream, with `origin` added to their times. */
export async function* readPackets(
  chunks: AsyncIterable<Buffer>,
  origin = 0,
): AsyncGenerator<Packet> {
  const head: Buffer[] = [];
  const fields = new Map<number, Buffer>();
  let format: Format | undefined;
  let clusterTime = 0;
  for await (const { id, content, whole } of readElements(chunks)) {
    if (id === ID.cluster) {
      format ??= formatOf(head, fields);
    } else if (!format) {
      head.push(whole);
      fields.set(id, content);
    } else if (id === ID.timestamp) {
      clusterTime = numberIn(content);
    } else if (id === ID.simpleBlock || id === ID.blockGroup) {
      const { block, isKey } =
        id === ID.blockGroup
          ? blockInGroup(content)
          : { block: content, isKey: Boolean((content[3] ?? 0) & KEY_FLAG) };
      if (block && block.length > BLOCK_HEAD_BYTES) {
        const time = origin + (clusterTime + block.readInt16BE(1)) / 1000;
        yield { format, time, isKey, data: block.subarray(BLOCK_HEAD_BYTES) };
      }
    }
  }
}

/** A packet as a cluster of its own, to follow its format's header. Times count from `origin`. */
export function clusterOf({ time, isKey, data }: Packet, origin: number): Buffer {
  const fourByteSize = (size: number) => 0x10000000 + size;
  const head = Buffer.alloc(25);
  head.writeUInt32BE(ID.cluster, 0);
  head.writeUInt32BE(fourByteSize(head.length - 8 + data.length), 4);
  head.set([ID.timestamp, 0x86], 8);
  head.writeUIntBE(Math.max(0, Math.round((time - origin) * 1000)), 10, 6);
  head.writeUInt8(ID.simpleBlock, 16);
  head.writeUInt32BE(fourByteSize(BLOCK_HEAD_BYTES + data.length), 17);
  head.set([0x81, 0, 0, isKey ? KEY_FLAG : 0], 21);
  return Buffer.concat([head, data]);
}
