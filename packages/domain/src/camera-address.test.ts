import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCameraAddress } from './camera-address.ts';

const password = fc.string({ minLength: 1, unit: fc.constantFrom(..."ab1@#:/?& '+é") });

test('a password arrives the same whether typed raw or encoded, and is never shown', () => {
  const host = fc.constantFrom('192.0.2.1:554', 'camera.example', '[2001:db8::1]:8554');
  fc.assert(
    fc.property(password, host, fc.boolean(), (secret, address, encoded) => {
      const typed = `rtsp://admin:${encoded ? encodeURIComponent(secret) : secret}@${address}/live?channel=1`;
      expect(parseCameraAddress(typed)).toEqual({
        secret: `rtsp://admin:${encodeURIComponent(secret)}@${address}/live?channel=1`,
        shown: `rtsp://admin@${address}/live?channel=1`,
      });
    }),
  );
});

test.each([
  [' RTSP://192.0.2.1/a b ', 'rtsp://192.0.2.1/a%20b', 'rtsp://192.0.2.1/a%20b'],
  ['rtsp://192.0.2.1:554/a@b', 'rtsp://192.0.2.1:554/a@b', 'rtsp://192.0.2.1:554/a@b'],
  ['rtsp://u:100%@192.0.2.1/a@b', 'rtsp://u:100%25@192.0.2.1/a@b', 'rtsp://u@192.0.2.1/a@b'],
  [
    'rtsp://cam/user=u&password=p&ch=1',
    'rtsp://cam/user=u&password=p&ch=1',
    'rtsp://cam/user=u&password=***&ch=1',
  ],
])('reads %s', (typed, secret, shown) => {
  expect(parseCameraAddress(typed)).toEqual({ secret, shown });
});

test.each([
  '',
  '192.0.2.1',
  'http://192.0.2.1',
  'rtsp://',
  'rtsp:///etc',
  'rtsp://u:hidden@',
  'rtsp://a b/',
])('refuses "%s" without repeating it', (typed) =>
  expect(() => parseCameraAddress(typed)).toThrow(/^(?!.*hidden).*URL/),
);
