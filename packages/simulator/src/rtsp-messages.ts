import type { Socket } from 'node:net';

const MAX_MESSAGE_BYTES = 128 * 1024;
const PACKET_MARK = '$'.charCodeAt(0);

export interface RtspRequest {
  method: string;
  /** The first part of the URL's path. */
  stream: string;
  headers: Map<string, string>;
  body: string;
  reply(status?: string, headers?: Record<string, string>, body?: string): void;
}

function parseRequest(socket: Socket, bytes: Buffer): [RtspRequest, length: number] | undefined {
  const headEnd = bytes.indexOf('\r\n\r\n');
  if (headEnd < 0) {
    return undefined;
  }
  const [first = '', ...fields] = bytes.toString('latin1', 0, headEnd).split('\r\n');
  const [method = '', url = ''] = first.split(' ');
  const headers = new Map(
    fields.map((field) => {
      const [name = '', ...value] = field.split(':');
      return [name.toLowerCase(), value.join(':').trim()];
    }),
  );
  const length =
    headEnd + 4 + Math.max(0, Number.parseInt(headers.get('content-length') ?? '', 10) || 0);
  const reply: RtspRequest['reply'] = (status = '200 OK', extra = {}, body = '') => {
    const all = { CSeq: headers.get('cseq'), ...extra, 'Content-Length': Buffer.byteLength(body) };
    const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
    socket.write(`RTSP/1.0 ${status}\r\n${lines.join('')}\r\n${body}`);
  };
  const body = bytes.toString('utf8', headEnd + 4, length);
  return [{ method, stream: url.split('/')[3] ?? '', headers, body, reply }, length];
}

/** Splits an RTSP connection into its requests and its interleaved RTP packets. */
export async function* readMessages(socket: Socket): AsyncGenerator<RtspRequest | Buffer> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of socket) {
    bytes = Buffer.concat([bytes, chunk]);
    while (bytes.length >= 4) {
      const packetLength = 4 + bytes.readUInt16BE(2);
      const [message, length] =
        bytes[0] === PACKET_MARK
          ? [bytes.subarray(0, packetLength), packetLength]
          : (parseRequest(socket, bytes) ?? [undefined, Infinity]);
      if (!message || length > bytes.length) {
        break;
      }
      bytes = bytes.subarray(length);
      yield message;
    }
    if (bytes.length > MAX_MESSAGE_BYTES) {
      return;
    }
  }
}
