import { UserError } from './user-error.ts';

export interface CameraAddress {
  /** The URL to connect to, with its user and password encoded once. */
  secret: string;
  /** The URL to show: it holds no password. */
  shown: string;
}

const EXAMPLE = 'rtsp://user:password@192.0.2.10:554/stream';
const IP_ADDRESS = String.raw`(?:\d{1,3}(?:\.\d{1,3}){3}|\[[\da-f:]+\])(?::\d+)?(?:[/?]|$)`;
/** Some makes take the password in the path or query. */
const PASSWORD_PARAMETER = /((?:password|passwd|pass|pwd|token|auth)=)[^&]*/gi;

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

function encodeOnce(text: string): string {
  try {
    return encodeURIComponent(decodeURIComponent(text));
  } catch {
    return encodeURIComponent(text);
  }
}

/** Reads a camera's URL as a person would type it. Its errors never repeat the URL. */
export function parseCameraAddress(typed: string): CameraAddress {
  const [, scheme, rest] = /^(rtsps?):\/\/(.*)$/is.exec(typed.trim()) ?? [];
  if (scheme === undefined || rest === undefined) {
    throw new UserError(`A camera's URL starts with rtsp:// or rtsps://, as in ${EXAMPLE}`);
  }
  if (/[\p{Cc}\p{Cs}]/u.test(rest)) {
    throw new UserError("A camera's URL cannot hold line breaks or control characters.");
  }
  const end = loginEnd(rest);
  const prefix = `${scheme.toLowerCase()}://`;
  const location = rest.slice(end + 1).replaceAll(' ', '%20');
  if (!URL.canParse(`http://${location}`) || !/^[\w[]/.test(location)) {
    throw new UserError(`The URL has no valid address and port. It should look like ${EXAMPLE}`);
  }
  const shownLocation = location.replace(PASSWORD_PARAMETER, '$1***');
  if (end <= 0) {
    return { secret: prefix + location, shown: prefix + shownLocation };
  }
  const [name = '', ...password] = rest.slice(0, end).split(':');
  const user = encodeOnce(name);
  return {
    secret: `${prefix}${user}:${encodeOnce(password.join(':'))}@${location}`,
    shown: `${prefix}${user}@${shownLocation}`,
  };
}
