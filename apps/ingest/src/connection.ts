import { type CameraHealth, messageOf } from '@banksman/domain';
import { pause } from '@banksman/service';
import { knock, type Packet, streamCamera } from '@banksman/video';
import { LOCKOUT_SECONDS, type Logins } from './logins.ts';

/** Short enough that a camera is analysed within ten seconds of coming back. */
const RETRY_SECONDS = { first: 1, later: 3 };
/** A camera that is starting up may refuse a password that is right. */
const SECOND_CHANCE_SECONDS = 30;
const MAX_BACKLOG_BYTES = 64e6;

interface Listener {
  onPacket(packet: Packet, connection: Connection): void;
  onEnd(connection: Connection): void;
}

/** Keeps one stream open, and reconnects whenever it ends. */
export class Connection {
  status: CameraHealth['status'] = 'connecting';
  problem: string | null = null;
  /** The packets since the last keyframe, from which a decoder can start at once. */
  backlog: Packet[] = [];
  #backlogBytes = 0;
  readonly #listener: Listener;
  readonly #stopping = new AbortController();
  readonly #loop: Promise<void>;

  constructor(url: () => string, logins: Logins, listener: Listener) {
    this.#listener = listener;
    this.#loop = this.#run(url, logins);
  }

  close(): Promise<void> {
    this.#stopping.abort();
    return this.#loop;
  }

  async #run(openUrl: () => string, logins: Logins): Promise<void> {
    const { signal } = this.#stopping;
    let isFirst = true;
    let hasWorked = false;
    while (!signal.aborted) {
      const end = await Promise.resolve()
        .then(() => this.#connect(openUrl(), logins, isFirst))
        .catch((error) => ({ message: messageOf(error), refusedLogin: false, withheld: false }));
      const flowed = this.status === 'online';
      hasWorked ||= flowed;
      isFirst = false;
      this.status = 'offline';
      this.problem = end.message;
      this.backlog = [];
      if (!signal.aborted) {
        this.#listener.onEnd(this);
      }
      if (end.refusedLogin && !end.withheld) {
        await pause(hasWorked ? SECOND_CHANCE_SECONDS : LOCKOUT_SECONDS, signal);
        hasWorked = false;
      } else {
        await pause(flowed ? RETRY_SECONDS.first : RETRY_SECONDS.later, signal);
      }
    }
  }

  async #connect(url: string, logins: Logins, isFirst: boolean) {
    const { signal } = this.#stopping;
    const login = logins.of(url);
    if (isFirst) {
      login.forgive();
    }
    const unanswered = await knock(url, signal);
    if (unanswered) {
      return { ...unanswered, withheld: false };
    }
    return login.use((accepted) => {
      const onPacket = (packet: Packet) => {
        if (this.status !== 'online') {
          accepted();
          this.status = 'online';
          this.problem = null;
        }
        this.#keep(packet);
        this.#listener.onPacket(packet, this);
      };
      return streamCamera(url, onPacket, signal);
    }, signal);
  }

  #keep(packet: Packet): void {
    this.#backlogBytes = (packet.isKey ? 0 : this.#backlogBytes) + packet.data.length;
    if (packet.isKey || this.#backlogBytes > MAX_BACKLOG_BYTES) {
      this.backlog = [];
    }
    if (packet.isKey || this.backlog.length > 0) {
      this.backlog.push(packet);
    }
  }
}
