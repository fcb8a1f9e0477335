import { isDeepStrictEqual } from 'node:util';
import type { SealedUrls, Streams } from '@banksman/db';
import {
  hidesPassword,
  joinCameraUrl,
  type Make,
  pathsOf,
  type Source,
  serverOf,
  splitCameraUrl,
  type UrlParts,
  UserError,
} from '@banksman/domain';
import type { SecretBox } from '@banksman/service';
import { parseAddress } from './address.ts';
import { askForStreams } from './onvif.ts';

const RTSP_PORT = 554;
const WEB_PORTS = [80, 443];
/** The ports of the makers' own protocols, which is what their tools list. */
const OWN_PORTS: Partial<Record<Make, number>> = {
  hikvision: 8000,
  dahua: 37_777,
  amcrest: 37_777,
  reolink: 9000,
};

/** A source that gives URLs, and what was assumed on the way to them. */
export type Located = Pick<Source, 'url' | 'subUrl' | 'user' | 'password'> & { note?: string };

/** Turns a make and an address into URLs. For ONVIF, that takes asking the device. */
export async function locate({ make, address, channel, ...given }: Source): Promise<Located> {
  if (make === undefined && address === undefined) {
    return given;
  }
  if (given.url !== undefined) {
    throw new UserError('Give either a URL, or a make and an address, not both.');
  }
  if (!make || !address) {
    throw new UserError(make ? 'address: give it with the make' : 'make: give it with the address');
  }
  const { host, port, isSecure } = parseAddress(address);
  if (make === 'onvif') {
    const device = { host, isSecure, port: port === RTSP_PORT ? undefined : port };
    const [url = '', subUrl = null] = await askForStreams(device, given, channel);
    return { ...given, url, subUrl };
  }
  const isOtherPort = port !== undefined && [...WEB_PORTS, OWN_PORTS[make]].includes(port);
  const server = `rtsp://${host}:${isOtherPort ? RTSP_PORT : (port ?? RTSP_PORT)}`;
  const [main, sub] = pathsOf(make, channel);
  const note = isOtherPort && { note: `Port ${port} is not for RTSP, so ${RTSP_PORT} is used.` };
  return { ...given, url: server + main, subUrl: server + sub, ...note };
}

/**
 * Fills in what a shown URL leaves out. A known password is only ever used again with its own user,
 * host and port: otherwise, changing a camera's address would be a way to read it.
 */
function completed(url: string, given: Located, known: UrlParts[]): UrlParts {
  const typed = splitCameraUrl(url);
  const user = given.user ?? typed.user;
  const password = given.password ?? typed.password;
  const shownLocation = (parts: UrlParts) => splitCameraUrl(joinCameraUrl(parts).shown).location;
  const location = hidesPassword(typed)
    ? known.find((one) => shownLocation(one) === typed.location)?.location
    : typed.location;
  const ofUser = known.filter((one) => one.password && (user ?? one.user) === one.user);
  const lender = ofUser.find((one) => isDeepStrictEqual(serverOf(one), serverOf(typed)));
  if (location === undefined || (password === undefined && user && ofUser.length > 0 && !lender)) {
    throw new UserError('Give the password again: a stored one is never sent to a new address.');
  }
  return password === undefined && lender
    ? { ...typed, location, user: lender.user, password: lender.password }
    : { ...typed, location, user, password };
}

function opened(secrets: SecretBox, sealed: Buffer | null | undefined): UrlParts[] {
  try {
    return sealed ? [splitCameraUrl(secrets.open(sealed))] : [];
  } catch {
    // It was sealed with a key that is lost, and giving the password anew is the way out.
    return [];
  }
}

export type Stored = SealedUrls & { url: string; subUrl: string | null };

/** A camera's streams: those given, and for the rest those that are stored. */
export function streamsOf(given: Located, secrets: SecretBox, stored?: Stored): Streams {
  const url = given.url ?? stored?.url;
  if (url === undefined) {
    throw new UserError('url: give a URL, or a make and an address');
  }
  const subUrl = given.subUrl === undefined ? stored?.subUrl : given.subUrl;
  const known = [stored?.sealedUrl, stored?.sealedSubUrl].flatMap((one) => opened(secrets, one));
  const main = completed(url, given, known);
  const sub = subUrl?.trim() ? completed(subUrl, given, [main, ...known]) : undefined;
  return { main: joinCameraUrl(main), sub: sub ? joinCameraUrl(sub) : null };
}

/** Whether they are what is stored, passwords too. */
export function areStored({ main, sub }: Streams, secrets: SecretBox, stored: Stored): boolean {
  const secretsOf = (sealed: Buffer | null) =>
    opened(secrets, sealed).map((parts) => joinCameraUrl(parts).secret);
  return isDeepStrictEqual(
    [secretsOf(stored.sealedUrl), secretsOf(stored.sealedSubUrl)],
    [[main.secret], sub ? [sub.secret] : []],
  );
}
