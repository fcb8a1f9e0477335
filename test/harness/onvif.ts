import { createHash } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** The device's clock is this far out, and it refuses a digest that bears any other time. */
const CLOCK_ERROR = 5 * 3600_000;
const envelope = (body) =>
  `<s:Envelope xmlns:s="http://www.w3.org/2003/05/soap-envelope"><s:Body>${body}</s:Body></s:Envelope>`;
const tags = (fields) =>
  Object.entries(fields)
    .map(([name, value]) => `<${name}>${typeof value === 'object' ? tags(value) : value}</${name}>`)
    .join('');

function isAuthorised(request, { user, pass }) {
  const field = (name) => new RegExp(`<${name}(?: [^>]*)?>([^<]*)<`).exec(request)?.[1] ?? '';
  const digest = createHash('sha1')
    .update(Buffer.from(field('Nonce'), 'base64'))
    .update(field('Created') + pass)
    .digest('base64');
  const isOnTime = Math.abs(Date.parse(field('Created')) - Date.now() - CLOCK_ERROR) < 10_000;
  return field('Username') === user && field('Password') === digest && isOnTime;
}

function clock() {
  const now = new Date(Date.now() + CLOCK_ERROR);
  const [Year, Month, Day, Hour, Minute, Second] = now.toISOString().split(/\D/).map(Number);
  return { UTCDateTime: { Time: { Hour, Minute, Second }, Date: { Year, Month, Day } } };
}

function answers(request, profiles) {
  const services = ['device', 'media'].map((name) =>
    tags({
      Service: {
        Namespace: `http://www.onvif.org/ver10/${name}/wsdl`,
        XAddr: `http://127.0.0.1:1/onvif/${name}`,
      },
    }),
  );
  const listed = profiles.map(({ source, width }, token) => {
    const parts = {
      VideoSourceConfiguration: { SourceToken: source },
      VideoEncoderConfiguration: { Resolution: { Width: width, Height: (width * 9) / 16 } },
    };
    return `<Profiles token="p${token}">${tags(parts)}</Profiles>`;
  });
  const asked = profiles[/<ProfileToken>p(\d+)/.exec(request)?.[1]];
  return {
    GetSystemDateAndTime: tags({ SystemDateAndTime: clock() }),
    GetServices: services.join(''),
    GetProfiles: listed.join(''),
    GetStreamUri: tags({ MediaUri: { Uri: asked?.uri ?? '' } }),
  };
}

/** An ONVIF device on loopback, and the loopback address at which it answers discovery probes. */
export async function startOnvifDevice(login, profiles) {
  const device = { refusals: 0, probers: new Set() };
  const server = createServer(async (message, response) => {
    const request = await text(message);
    const [, action] = /<(Get\w+)/.exec(request);
    if (action === 'GetSystemDateAndTime' || isAuthorised(request, login)) {
      response.end(envelope(tags({ [`${action}Response`]: answers(request, profiles)[action] })));
    } else {
      device.refusals += 1;
      response
        .writeHead(400)
        .end(envelope(tags({ Fault: { Code: { Value: 'ter:NotAuthorized' } } })));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${server.address().port}`;
  const socket = createSocket('udp4').on('message', (probe, sender) => {
    const Scopes = 'onvif://www.onvif.org/name/Mock%20camera onvif://www.onvif.org/hardware/M-1';
    const ProbeMatch = { Scopes, XAddrs: `http://${address}/onvif/device_service` };
    device.probers.add(sender.address);
    if (probe.includes('NetworkVideoTransmitter')) {
      socket.send('not XML <', sender.port, sender.address);
      socket.send(envelope(tags({ ProbeMatches: { ProbeMatch } })), sender.port, sender.address);
    }
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  const close = () => Promise.all([once(server.close(), 'close'), once(socket.close(), 'close')]);
  return Object.assign(device, { address, discovery: `127.0.0.1:${socket.address().port}`, close });
}
