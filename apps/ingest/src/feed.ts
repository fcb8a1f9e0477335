import type { SealedUrls } from '@banksman/db';
import type { CameraHealth, Readings, SourcedFrame } from '@banksman/domain';
import type { SecretBox } from '@banksman/service';
import { LiveDecoder, type Packet, UNDECODABLE } from '@banksman/video';
import { Connection } from './connection.ts';
import type { Logins } from './logins.ts';

/** Packets that give no frame for this long are not going to. */
const FRAME_PATIENCE_SECONDS = 12;
const RESTART_SECONDS = 2;

interface Listener {
  onFrame(frame: SourcedFrame, time: number): void;
  /** Of the stream that is analysed. */
  onKeyframe(): void;
  /** Of the stream that is to be recorded. */
  onPacket(packet: Packet): void;
  onLost(): void;
}

/**
 * One camera's streams. The sub stream is decoded and the main one recorded, and either stands in
 * for the other while that is down.
 */
export class Feed {
  /** Has the main stream decoded although the sub stream works. */
  needsMain = false;
  readonly #main: Connection;
  readonly #sub: Connection | undefined;
  readonly #listener: Listener;
  readonly #closing = new Set<Promise<void>>();
  #decoding: { decoder: LiveDecoder; connection: Connection; since: number } | undefined;
  #state: Pick<CameraHealth, 'status' | 'problem'> = { status: 'connecting', problem: null };
  #awaitingFrameSince: number | undefined;

  constructor(urls: SealedUrls, secrets: SecretBox, logins: Logins, listener: Listener) {
    this.#listener = listener;
    const open = (sealed: Buffer) =>
      new Connection(() => secrets.open(sealed), logins, {
        onPacket: (packet, connection) => this.#take(packet, connection),
        onEnd: (connection) => this.#lose(connection),
      });
    this.#sub = urls.sealedSubUrl ? open(urls.sealedSubUrl) : undefined;
    this.#main = open(urls.sealedUrl);
  }

  get state() {
    return this.#state;
  }

  get stream(): Readings['stream'] {
    if (!this.#decoding) {
      return null;
    }
    return this.#decoding.connection === this.#sub ? 'sub' : 'main';
  }

  /** Of a stream that is down while the other carries on. */
  get notices(): string[] {
    if (this.#state.status !== 'online' || !this.#sub) {
      return [];
    }
    if (this.#sub.problem) {
      return [`The sub stream is down, so the costlier main one is analysed. ${this.#sub.problem}`];
    }
    return this.#main.problem
      ? [`The main stream is down, so the sub stream is recorded. ${this.#main.problem}`]
      : [];
  }

  async close(): Promise<void> {
    await Promise.all([this.#main.close(), this.#sub?.close()]);
    this.#stopDecoding();
    await Promise.all(this.#closing);
  }

  #take(packet: Packet, connection: Connection): void {
    const mainFlows = this.#main.status === 'online';
    if (connection === this.#main || !mainFlows) {
      this.#listener.onPacket(packet);
    }
    const takesMain = mainFlows && (this.needsMain || this.#sub?.status === 'offline');
    if (connection === (takesMain || !this.#sub ? this.#main : this.#sub)) {
      this.#decode(packet, connection);
    }
  }

  #decode(packet: Packet, connection: Connection): void {
    const now = performance.now() / 1000;
    this.#awaitingFrameSince ??= now;
    if (now - this.#awaitingFrameSince > FRAME_PATIENCE_SECONDS) {
      this.#goOffline(UNDECODABLE);
    }
    if (packet.isKey) {
      this.#listener.onKeyframe();
    }
    const current = this.#decoding?.connection === connection ? this.#decoding : undefined;
    current?.decoder.add(packet);
    // One that failed may have been too slow, so its successor is given nothing to catch up on.
    const mayStart =
      current?.decoder.spent === 'failed'
        ? packet.isKey && now - current.since >= RESTART_SECONDS
        : !current || current.decoder.spent;
    if (mayStart && connection.backlog.length > 0) {
      this.#stopDecoding();
      const decoder = new LiveDecoder(connection.backlog, (frame, time) => {
        this.#awaitingFrameSince = undefined;
        this.#state = { status: 'online', problem: null };
        this.#listener.onFrame(frame, time);
      });
      this.#decoding = { decoder, connection, since: now };
    }
  }

  #lose(connection: Connection): void {
    if (this.#decoding?.connection === connection) {
      this.#stopDecoding();
      this.#awaitingFrameSince = undefined;
    }
    const statuses = [this.#main.status, this.#sub?.status];
    const isStarting = this.#state.status === 'connecting' && statuses.includes('connecting');
    if (!statuses.includes('online') && !isStarting) {
      this.#goOffline(this.#main.problem ?? connection.problem);
    }
  }

  #goOffline(problem: string | null): void {
    const wasOnline = this.#state.status === 'online';
    this.#state = { status: 'offline', problem };
    if (wasOnline) {
      this.#listener.onLost();
    }
  }

  #stopDecoding(): void {
    const closed = this.#decoding?.decoder.close();
    this.#decoding = undefined;
    if (closed) {
      this.#closing.add(closed);
      void closed.then(() => this.#closing.delete(closed));
    }
  }
}
