import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { publishLoop, type VideoFile } from '@banksman/video';
import { type RtspRequest, readMessages } from './rtsp-messages.ts';

const HOST = '127.0.0.1';
const MAX_UNSENT_BYTES = 16 * 1024 * 1024;
const SESSION = { Session: '1' };

/** One viewer, and the ffmpeg that publishes a video for them alone. */
interface Showing {
  viewer: Socket;
  describe: RtspRequest;
  /** Holds the publisher's RECORD until the viewer's PLAY, so that no packet is lost. */
  playing: Promise<void>;
}

/**
 * Serves videos as RTSP cameras on loopback, over TCP. Each viewer gets its video from the start,
 * in a loop. Emits `play` with the camera's URL at that moment.
 */
export class RtspServer extends EventEmitter<{ play: [url: string] }> {
  readonly #server = createServer({ noDelay: true }, (socket) => this.#serve(socket));
  readonly #videos = new Map<string, VideoFile>();
  readonly #showings = new Map<string, Showing>();
  readonly #sockets = new Set<Socket>();
  readonly #publishers = new Set<Promise<void>>();

  static async start(port = 0): Promise<RtspServer> {
    const server = new RtspServer();
    await once(server.#server.listen(port, HOST), 'listening');
    return server;
  }

  /** Returns the video's URL. Its path is random, so other users of the machine cannot watch. */
  add(video: VideoFile, stream: string = randomUUID()): string {
    this.#videos.set(stream, video);
    return this.#url(stream);
  }

  async close(): Promise<void> {
    const closed = once(this.#server.close(), 'close');
    for (const socket of this.#sockets) {
      socket.destroy();
    }
    await Promise.all([closed, ...this.#publishers]);
  }

  #url(stream: string): string {
    return `rtsp://${HOST}:${(this.#server.address() as AddressInfo).port}/${stream}`;
  }

  async #serve(socket: Socket): Promise<void> {
    this.#sockets.add(socket);
    socket.on('error', () => socket.destroy());
    const gone = new AbortController();
    let play = () => {};
    const playing = new Promise<void>((resolve) => {
      play = resolve;
    });
    let publishingFor: Showing | undefined;
    try {
      for await (const message of readMessages(socket)) {
        if (Buffer.isBuffer(message)) {
          relay(message, publishingFor?.viewer);
        } else if (message.method === 'DESCRIBE') {
          this.#show({ viewer: socket, describe: message, playing }, gone.signal);
        } else if (message.method === 'ANNOUNCE') {
          publishingFor = this.#showings.get(message.stream);
          publishingFor?.describe.reply(
            '200 OK',
            { 'Content-Type': 'application/sdp' },
            message.body,
          );
          message.reply(publishingFor ? '200 OK' : '403 Forbidden');
        } else if (message.method === 'SETUP') {
          setUp(message);
        } else if (message.method === 'RECORD') {
          await publishingFor?.playing;
          message.reply('200 OK', SESSION);
        } else if (message.method === 'PLAY') {
          message.reply('200 OK', SESSION);
          this.emit('play', this.#url(message.stream));
          play();
        } else {
          message.reply('200 OK', { Public: 'OPTIONS, DESCRIBE, SETUP, PLAY, TEARDOWN' });
        }
      }
    } catch {
      // A connection that breaks has simply ended.
    }
    play();
    gone.abort();
    this.#sockets.delete(socket);
  }

  #show(showing: Showing, viewerGone: AbortSignal): void {
    const video = this.#videos.get(showing.describe.stream);
    if (!video) {
      showing.describe.reply('404 Not Found');
      return;
    }
    const stream = randomUUID();
    this.#showings.set(stream, showing);
    const publisher = publishLoop(video, this.#url(stream), viewerGone).finally(() => {
      this.#showings.delete(stream);
      this.#publishers.delete(publisher);
      showing.viewer.destroy();
    });
    this.#publishers.add(publisher);
  }
}

function setUp(request: RtspRequest): void {
  if (request.headers.get('transport')?.includes('TCP')) {
    request.reply('200 OK', { ...SESSION, Transport: 'RTP/AVP/TCP;unicast;interleaved=0-1' });
  } else {
    request.reply('461 Unsupported Transport');
  }
}

function relay(packet: Buffer, viewer: Socket | undefined): void {
  if (viewer && viewer.writableLength > MAX_UNSENT_BYTES) {
    viewer.destroy();
  } else if (viewer?.writable) {
    viewer.write(packet);
  }
}
