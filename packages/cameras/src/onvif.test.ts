import { afterAll, beforeAll, expect, test } from 'vitest';
import { startOnvifDevice } from '../../../test/harness/onvif.ts';
import { probeFrom, sendersFor } from './discovery.ts';
import { locate } from './source.ts';

const LOGIN = { user: 'admin', pass: 'p@ss <&>' };
const profile = (source, width) => ({
  source,
  width,
  uri: `rtsp://inner.invalid:8554/${source}-${width}`,
});
let device;

beforeAll(async () => {
  const profiles = [
    profile('a', 320),
    profile('a', 2560),
    profile('a', 640),
    profile('a', 1280),
    profile('b', 1920),
  ];
  device = await startOnvifDevice(LOGIN, profiles);
});
afterAll(() => device.close());

const ask = (more) =>
  locate({
    make: 'onvif',
    address: device.address,
    user: LOGIN.user,
    password: LOGIN.pass,
    ...more,
  });

test("a device with a wrong clock gives each channel's streams, at the address that was given", async () => {
  expect(await ask()).toMatchObject({
    url: 'rtsp://127.0.0.1:8554/a-2560',
    subUrl: 'rtsp://127.0.0.1:8554/a-640',
  });
  expect(await ask({ channel: 2 })).toMatchObject({
    url: 'rtsp://127.0.0.1:8554/b-1920',
    subUrl: null,
  });
});

test('a failure names its cause, and a wrong password is tried once', async () => {
  await expect(ask({ channel: 3 })).rejects.toThrow(/no channel 3, only 2/);
  await expect(ask({ address: '127.0.0.1:1' })).rejects.toThrow(/^Unreachable/);
  await expect(ask({ password: 'guess' })).rejects.toThrow(/^Wrong password/);
  expect(device.refusals).toBe(1);
});

test('discovery probes from each address, and lists a device once', async () => {
  expect(await probeFrom(['127.0.0.1', '127.0.0.2'], device.discovery)).toEqual([
    { address: device.address, name: 'Mock camera M-1' },
  ]);
  expect([...device.probers].sort()).toEqual(['127.0.0.1', '127.0.0.2']);
});

test('a multicast would be sent on every outward interface', () => {
  const own = (address, internal = false) => ({
    address,
    internal,
    family: address.includes(':') ? 'IPv6' : 'IPv4',
  });
  const interfaces = {
    lo: [own('127.0.0.1', true)],
    a: [own('192.0.2.1'), own('fe80::1')],
    b: [own('198.51.100.1')],
  };
  expect(sendersFor('239.255.255.250:3702', interfaces)).toEqual(['192.0.2.1', '198.51.100.1']);
});
