import { UserError } from './user-error.ts';

export interface CameraAddress {
  /** The URL to connect to, with its user and password encoded once. */
  secret: string;
  /** The URL to show: it holds no password. */
  shown: string;
}

const EXAMPLE = 'rtsp://user:password@192.0.2.10:554/stream';
/** ffmpeg cuts a longer encoded `user:password` short, without a word. */
const MAX_LOGIN_LENGTH = 127;
const HIDDEN = '***';
const IP_ADDRESS = String.raw`(?:\d{1,3}(?:\.\d{1,3}){3}|\[[\da-f:]+\])(?::\d+)?(?:[/?]|$)`;
/** Some makes take the password in the path or query. */
const PASSWORD_PARAMETER = /((?:password|passwd|pass|pwd|token|auth)=).*?(?=&|_channel=|$)/gi;

/**
 * Where the login ends. People type passwords raw, so `@`, `/` and `:` can all be part of one:
 * it ends at the first `@` before an IP address, and otherwise at the last `@`.
 */
function loginEnd(text: string): number {
  const beforeAddress = text.search(new RegExp(`(?:^|@)${IP_ADDRESS}`, 'i'));
  if (beforeAddress >= 0) {
    return text[beforeAddress] === '@' ? beforeAddress : -1;
  }
  return /^[^:@]*\//.test(text) ? -1 : text.lastIndexOf('@');
}

function decodeOnce(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export interface Login {
  user?: string | undefined;
  password?: string | undefined;
}

/** A URL taken apart. The login is as the camera knows it, not encoded. */
export interface UrlParts extends Login {
  scheme: string;
  /** The host, port and path. */
  location: string;
}

/** Reads a camera's URL as a person would type it. Its errors never repeat the URL. */
export function splitCameraUrl(typed: string): UrlParts {
  const [, scheme, rest] = /^(rtsps?):\/\/(.*)$/is.exec(typed.trim()) ?? [];
  if (scheme === undefined || rest === undefined) {
    throw new UserError(`A camera's URL starts with rtsp:// or rtsps://, as in ${EXAMPLE}`);
  }
  if (/[\p{Cc}\p{Cs}]/u.test(rest)) {
    throw new UserError("A camera's URL cannot hold line breaks or control characters.");
  }
  const end = loginEnd(rest);
  const location = rest.slice(end + 1).replaceAll(' ', '%20');
  if (
    !['http', 'rtsp'].every((one) => URL.canParse(`${one}://${location}`)) ||
    !/^[\w[]/.test(location)
  ) {
    throw new UserError(`The URL has no valid address and port. It should look like ${EXAMPLE}`);
  }
  const [user, ...password] = end > 0 ? rest.slice(0, end).split(':') : [];
  return {
    scheme: scheme.toLowerCase(),
    location,
    user: user && decodeOnce(user),
    password: password.length > 0 ? decodeOnce(password.join(':')) : undefined,
  };
}

export function joinCameraUrl({ scheme, location, user, password }: UrlParts): CameraAddress {
  const shownLocation = location.replace(PASSWORD_PARAMETER, `$1${HIDDEN}`);
  if (!user && !password) {
    return { secret: `${scheme}://${location}`, shown: `${scheme}://${shownLocation}` };
  }
  const name = encodeURIComponent(user ?? '');
  const login = `${name}:${encodeURIComponent(password ?? '')}`;
  if (login.length > MAX_LOGIN_LENGTH) {
    throw new UserError(
      `The user and password are longer than ${MAX_LOGIN_LENGTH} characters, counting each symbol as three. Choose a shorter password.`,
    );
  }
  return {
    secret: `${scheme}://${login}@${location}`,
    shown: `${scheme}://${name}@${shownLocation}`,
  };
}

export function parseCameraAddress(typed: string): CameraAddress {
  return joinCameraUrl(splitCameraUrl(typed));
}

/** Whether it is a URL as Banksman shows it, with a password in its path left out. */
export function hidesPassword({ location }: UrlParts): boolean {
  return location.includes(`=${HIDDEN}`);
}

export function serverOf({ scheme, location }: UrlParts): { host: string; port: number } {
  const { hostname, port } = new URL(`${scheme}://${location}`);
  const usualPort = scheme === 'rtsps' ? 322 : 554;
  return { host: hostname.replace(/^\[|\]$/g, '').toLowerCase(), port: Number(port || usualPort) };
}

/** The same for every spelling of one stream's URL, whatever its login. */
export function streamKey(url: string): string {
  const parts = splitCameraUrl(parseCameraAddress(url).shown);
  const { host, port } = serverOf(parts);
  return `${host} ${port} ${parts.location.replace(/^[^/?]*/, '').replace(/\/$/, '')}`;
}
