import { once } from 'node:events';
import { connect } from 'node:net';
import { codeOf, serverOf, splitCameraUrl } from '@banksman/domain';

const KNOCK_SECONDS = 3;

/** Why a camera's stream ended. The message follows the camera's name, and holds no secret. */
export interface StreamEnd {
  message: string;
  /** Cameras lock an account whose wrong password is tried again and again. */
  refusedLogin: boolean;
}

const REFUSED_LOGIN = /401 Unauthorized|403 Forbidden|authorization failed/;
const CAUSES: [RegExp, string][] = [
  [
    REFUSED_LOGIN,
    'Wrong password: the camera refused the user or password. If they are right, it may accept only SHA-256 digest: set its RTSP authentication to MD5.',
  ],
  [
    /404 |400 Bad Request/,
    'Wrong path: the camera has no stream at that path. Check the make and channel, or the end of the URL.',
  ],
  [
    /Connection refused|ECONNREFUSED/,
    'Unreachable. Nothing answers at that address and port. Check them, and that RTSP is turned on.',
  ],
  [/Failed to resolve|ENOTFOUND|EAI_/, "Unreachable. The camera's host name was not found."],
  [
    /No route to host|unreachable|UNREACH|timed out|ABORT_ERR|ETIMEDOUT/,
    'Unreachable. The camera does not answer. Check its address, power and network.',
  ],
  [
    /matches no streams|does not contain any stream/,
    'No video: the stream holds no pictures. Check the path.',
  ],
  [/453 |503 /, 'The camera has too many viewers. Close some, or use its recorder.'],
  [/Invalid data found/, 'What answers there is not an RTSP camera. Check the port.'],
];

export const STOPPED: StreamEnd = {
  message: 'The camera stopped sending pictures.',
  refusedLogin: false,
};

/** Reads what ffmpeg or the system said of a stream that never began. */
export function endOf(said: string): StreamEnd {
  const cause = CAUSES.find(([pattern]) => pattern.test(said));
  return {
    message: cause?.[1] ?? 'No video: the camera answered, but sent no picture.',
    refusedLogin: cause?.[0] === REFUSED_LOGIN,
  };
}

/** Why nothing listens at a camera's port, if nothing does. It costs far less than an ffmpeg. */
export async function knock(url: string, signal: AbortSignal): Promise<StreamEnd | undefined> {
  const socket = connect(serverOf(splitCameraUrl(url)));
  const patience = new AbortController();
  const giveUp = () => patience.abort();
  const timer = setTimeout(giveUp, KNOCK_SECONDS * 1000);
  signal.addEventListener('abort', giveUp);
  try {
    await once(socket, 'connect', { signal: patience.signal });
    return undefined;
  } catch (error) {
    return endOf(`${codeOf(error)} unreachable`);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', giveUp);
    socket.on('error', () => {}).destroy();
  }
}
