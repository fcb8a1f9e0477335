import { type Login, messageOf, splitCameraUrl, UserError } from '@banksman/domain';
import { Cam, type CamProfile, type RequestCallback } from 'onvif';
import type { Address } from './address.ts';

const TIMEOUT_SECONDS = 8;
/** A stream narrower than this, such as a phone's preview, is too coarse to find people in. */
const MIN_SUB_WIDTH = 600;
const NOT_AUTHORISED = /not ?authori[sz]ed|unauthori[sz]ed|authentication|FailedAuth/i;

/** A failure that asking the same device about another channel would only repeat. */
export class DeviceError extends UserError {}

function widthOf(profile: CamProfile): number {
  return Number(profile.videoEncoderConfiguration?.resolution?.width ?? 0);
}

/** The sharpest profile of a channel, and the cheapest that is still of use. */
function choose(profiles: CamProfile[], channel: number): CamProfile[] {
  const filming = profiles.filter((profile) => profile.videoSourceConfiguration);
  const sourceOf = (profile: CamProfile) => profile.videoSourceConfiguration?.sourceToken;
  const sources = [...new Set(filming.map(sourceOf))];
  const [main, ...others] = filming
    .filter((profile) => channel <= sources.length && sourceOf(profile) === sources[channel - 1])
    .sort((a, b) => widthOf(b) - widthOf(a));
  if (!main) {
    throw new UserError(`No video: the device has no channel ${channel}, only ${sources.length}.`);
  }
  const smaller = others.filter((one) => widthOf(one) > 0 && widthOf(one) < widthOf(main));
  const sub = smaller.findLast((one) => widthOf(one) >= MIN_SUB_WIDTH) ?? smaller[0];
  return sub ? [main, sub] : [main];
}

/** A device behind a router gives an address that cannot be reached, so its own is not used. */
function atHost(uri: string, host: string): string {
  const { scheme, location } = splitCameraUrl(uri);
  return `${scheme}://${location.replace(/^(\[.*?\]|[^:/?]*)/, host)}`;
}

function explained(error: unknown, wasRefused: boolean): DeviceError {
  const said = messageOf(error);
  if (wasRefused || NOT_AUTHORISED.test(said)) {
    return new DeviceError(
      'Wrong password: the camera refused the user or password. Some makes need a separate ONVIF user.',
    );
  }
  return new DeviceError(
    /E[A-Z_]{5,}|timeout/.test(said)
      ? 'Unreachable. No ONVIF device answers there. Check the address and port, and that ONVIF is turned on.'
      : 'What answers there is not an ONVIF camera. Check the port, and that ONVIF is turned on.',
  );
}

/** Asks a device for the URLs of a channel's main stream, and its sub stream if it has one. */
export async function askForStreams({ host, port, isSecure }: Address, login: Login, channel = 1) {
  const device = new Cam({
    hostname: host.replace(/^\[|\]$/g, ''),
    ...(port && { port }),
    useSecure: isSecure,
    username: login.user ?? '',
    password: login.password ?? '',
    timeout: TIMEOUT_SECONDS * 1000,
    preserveAddress: true,
    autoconnect: false,
  });
  let wasRefused = false;
  device.on('rawResponse', (xml, status) => {
    wasRefused = status === 401 || (status >= 400 && NOT_AUTHORISED.test(xml));
  });
  const ask = <Answer>(call: (done: RequestCallback<Answer>) => void) =>
    new Promise<Answer | undefined>((resolve, reject) =>
      call((error, answer) => (error ? reject(error) : resolve(answer))),
    );
  try {
    // The password's digest bears the time, which must be the device's own, however wrong.
    await ask((done) => device.getSystemDateAndTime(done));
    await ask((done) => device.getServices(false, done)).catch((error) =>
      wasRefused ? Promise.reject(error) : ask((done) => device.getCapabilities(done)),
    );
    const profiles = await ask<CamProfile[]>((done) => device.getProfiles(done));
    const urls: string[] = [];
    for (const { $ } of choose(profiles ?? [], channel)) {
      const options = { protocol: 'RTSP', profileToken: $.token } as const;
      const answer = await ask<{ uri: string }>((done) => device.getStreamUri(options, done));
      urls.push(atHost(answer?.uri ?? '', host));
    }
    return urls;
  } catch (error) {
    throw error instanceof UserError ? error : explained(error, wasRefused);
  }
}
