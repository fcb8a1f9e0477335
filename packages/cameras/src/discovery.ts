import { randomUUID } from 'node:crypto';
import { createSocket, type RemoteInfo } from 'node:dgram';
import { once } from 'node:events';
import { networkInterfaces } from 'node:os';
import { type Database, registeredCameras } from '@banksman/db';
import { type Discovered, MAX_NAME_LENGTH, serverOf, splitCameraUrl } from '@banksman/domain';
import { logFailure, pause } from '@banksman/service';
import { XMLParser } from 'fast-xml-parser';
import { z } from 'zod';

const LISTEN_SECONDS = 1.2;
/** A datagram can be lost. */
const PROBES = 2;
const MAX_DEVICES = 2000;

const parser = new XMLParser({
  removeNSPrefix: true,
  parseTagValue: false,
  isArray: (name) => name === 'ProbeMatch',
});
const matchSchema = z.object({ XAddrs: z.string(), Scopes: z.string().default('') });
const answerSchema = z.object({
  Envelope: z.object({
    Body: z.object({ ProbeMatches: z.object({ ProbeMatch: z.array(matchSchema) }) }),
  }),
});

type Device = Omit<Discovered, 'registered'>;

function probe(): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<s:Envelope xmlns:s="http://www.w3.org/2003/05/soap-envelope"
 xmlns:a="http://schemas.xmlsoap.org/ws/2004/08/addressing"
 xmlns:d="http://schemas.xmlsoap.org/ws/2005/04/discovery"
 xmlns:dn="http://www.onvif.org/ver10/network/wsdl"><s:Header>
<a:MessageID>urn:uuid:${randomUUID()}</a:MessageID>
<a:To>urn:schemas-xmlsoap-org:ws:2005:04:discovery</a:To>
<a:Action>http://schemas.xmlsoap.org/ws/2005/04/discovery/Probe</a:Action>
</s:Header><s:Body><d:Probe><d:Types>dn:NetworkVideoTransmitter</d:Types></d:Probe></s:Body>
</s:Envelope>`;
}

function devicesIn(message: Buffer, { address: host }: RemoteInfo): Device[] {
  try {
    const { ProbeMatch } = answerSchema.parse(parser.parse(message)).Envelope.Body.ProbeMatches;
    return ProbeMatch.map(({ XAddrs, Scopes }) => {
      const urls = XAddrs.split(/\s+/).flatMap((url) => URL.parse(url) ?? []);
      const { port } = urls.find(({ hostname }) => hostname === host) ?? urls[0] ?? {};
      const scope = (kind: string) =>
        decodeURIComponent(new RegExp(`onvif\\.org/${kind}/(\\S+)`).exec(Scopes)?.[1] ?? '');
      const [name, model] = [scope('name'), scope('hardware')];
      const label = name.includes(model) ? name : `${name} ${model}`.trim();
      return { address: port ? `${host}:${port}` : host, name: label.slice(0, MAX_NAME_LENGTH) };
    });
  } catch {
    // Printers and computers answer on this port too.
    return [];
  }
}

/** Sends the probe from each of this machine's given addresses, and gathers the answers. */
export async function probeFrom(ownAddresses: string[], target: string): Promise<Device[]> {
  const [host = '', port] = target.split(':');
  const found = new Map<string, Device>();
  const listen = async (own: string) => {
    const socket = createSocket('udp4').on('message', (message, sender) => {
      for (const device of found.size < MAX_DEVICES ? devicesIn(message, sender) : []) {
        found.set(device.address, device);
      }
    });
    try {
      await once(socket.bind(0, own), 'listening');
      socket.on('error', logFailure('Could not look for cameras'));
      socket.setMulticastInterface(own);
      socket.setBroadcast(true);
      for (let sent = 0; sent < PROBES; sent++) {
        socket.send(probe(), Number(port), host);
        await pause(LISTEN_SECONDS);
      }
    } finally {
      socket.close();
    }
  };
  await Promise.all(
    ownAddresses.map((own) =>
      listen(own).catch(logFailure(`Could not look for cameras from ${own}`)),
    ),
  );
  const inOrder = new Intl.Collator('en', { numeric: true }).compare;
  return [...found.values()].sort((a, b) => inOrder(a.address, b.address));
}

/** A multicast stays in one subnet, so it is sent on every interface that could reach the target. */
export function sendersFor(target: string, interfaces = networkInterfaces()): string[] {
  return Object.values(interfaces)
    .flatMap((addresses) => addresses ?? [])
    .filter(({ family, internal }) => family === 'IPv4' && internal === target.startsWith('127.'))
    .map(({ address }) => address);
}

/** The ONVIF cameras that answer a probe sent to `target`. */
export async function discoverCameras(sql: Database, target: string): Promise<Discovered[]> {
  const devices = await probeFrom(sendersFor(target), target);
  const cameras = await registeredCameras(sql);
  const known = new Set(cameras.map(({ url }) => serverOf(splitCameraUrl(url)).host));
  return devices.map((one) => ({ ...one, registered: known.has(one.address.replace(/:.*/, '')) }));
}
