import { Readable } from 'node:stream';
import { ANALYSED_FPS, type SourcedFrame } from '@banksman/domain';
import { decode } from './decode.ts';

const SOCKET_TIMEOUT_SECONDS = 10;
/** Some cameras take 40 s to send their first keyframe. */
const FIRST_FRAME_SECONDS = 60;
const NEXT_FRAME_SECONDS = 10;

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
    'The camera refused the user or password. If they are right, set its RTSP authentication to MD5 digest.',
  ],
  [/404 |400 Bad Request/, 'The camera has no stream at that path. Check the end of the URL.'],
  [/Connection refused/, 'Nothing answers at that address and port. Check the URL.'],
  [/Failed to resolve/, "The camera's host name was not found. Check the URL."],
  [/No route to host|unreachable/, 'The camera cannot be reached. Check its power and network.'],
  [/timed out/, 'The camera does not answer. Check its address, power and network.'],
  [/matches no streams|does not contain any stream/, 'The stream holds no video. Check the URL.'],
  [/Invalid data found/, 'What answers there is not an RTSP camera. Check the port in the URL.'],
];

/** The URL goes to ffmpeg on a pipe, because `ps` shows arguments to every user. */
function concatScript(url: string): Readable {
  const lines = [
    'ffconcat version 1.0',
    `file '${url.replaceAll("'", String.raw`'\''`)}'`,
    'option rtsp_transport tcp',
    'option allowed_media_types video',
    `option timeout ${SOCKET_TIMEOUT_SECONDS * 1e6}`,
    'option analyzeduration 500000',
    'option fpsprobesize 0',
  ];
  return Readable.from([`${lines.join('\n')}\n`]);
}

/** Hands over a camera's frames until its stream ends or the signal aborts. */
export async function streamCamera(
  url: string,
  onFrame: (frame: SourcedFrame) => void,
  signal: AbortSignal,
): Promise<StreamEnd> {
  const ending = new AbortController();
  const end = () => ending.abort();
  signal.addEventListener('abort', end);
  const inputOptions = [
    ...['-f', 'concat', '-safe', '0', '-protocol_whitelist', 'pipe,fd,rtsp,rtsps,rtp,tcp,tls'],
    ...['-analyzeduration', '1', '-fpsprobesize', '0', '-threads', '2'],
  ];
  const frames = decode(
    { input: concatScript(url), inputOptions, signal: ending.signal },
    ANALYSED_FPS,
  );
  let watchdog = setTimeout(end, FIRST_FRAME_SECONDS * 1000);
  try {
    let flowed = false;
    let next = await frames.next();
    for (; !next.done; next = await frames.next()) {
      flowed = true;
      clearTimeout(watchdog);
      watchdog = setTimeout(end, NEXT_FRAME_SECONDS * 1000);
      onFrame(next.value);
    }
    if (flowed) {
      return { message: 'The camera stopped sending pictures.', refusedLogin: false };
    }
    const printed = next.value.lines.join('\n').replaceAll(url, '');
    const cause = CAUSES.find(([pattern]) => pattern.test(printed));
    return {
      message: cause?.[1] ?? 'The camera sent no picture. Check the URL.',
      refusedLogin: cause?.[0] === REFUSED_LOGIN,
    };
  } finally {
    clearTimeout(watchdog);
    signal.removeEventListener('abort', end);
  }
}
