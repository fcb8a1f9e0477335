import { splitCameraUrl } from '@banksman/domain';
import { DataFolder, SecretBox } from '@banksman/service';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/harness/scratch.ts';
import { locate, streamsOf } from './source.ts';

const secrets = new SecretBox(new DataFolder(scratchFolder()));

function stored(source) {
  const { main, sub } = streamsOf(source, secrets);
  const sealed = {
    sealedUrl: secrets.seal(main.secret),
    sealedSubUrl: sub && secrets.seal(sub.secret),
  };
  return { ...sealed, url: main.shown, subUrl: sub?.shown ?? null };
}

test.each([
  ['hikvision', '192.000.002.010:8000', 3, '/Streaming/Channels/301', '/Streaming/Channels/302'],
  [
    'dahua',
    '192.0.2.10:37777',
    2,
    '/cam/realmonitor?channel=2&subtype=0',
    '/cam/realmonitor?channel=2&subtype=1',
  ],
  [
    'axis',
    'http://192.0.2.10/',
    undefined,
    '/axis-media/media.amp',
    '/axis-media/media.amp?resolution=640x360',
  ],
  ['reolink', '192.0.2.10', undefined, '/Preview_01_main', '/Preview_01_sub'],
  ['uniview', '192.0.2.10', undefined, '/media/video1', '/media/video2'],
  ['uniview', '192.0.2.10', 1, '/unicast/c1/s0/live', '/unicast/c1/s1/live'],
  ['hanwha', '192.0.2.10:554', undefined, '/profile2/media.smp', '/profile3/media.smp'],
])('%s at %s gives its two streams', async (make, address, channel, main, sub) => {
  expect(await locate({ make, address, channel })).toMatchObject({
    url: `rtsp://192.0.2.10:554${main}`,
    subUrl: `rtsp://192.0.2.10:554${sub}`,
  });
});

test('a password given apart reaches both streams exactly, and survives an edit', () => {
  fc.assert(
    fc.property(fc.string({ minLength: 1, maxLength: 20 }), (password) => {
      const camera = stored({
        url: 'rtsp://192.0.2.10/a',
        subUrl: 'rtsp://192.0.2.10/b',
        user: 'u',
        password,
      });
      const { main, sub } = streamsOf({ url: 'rtsp://u@192.0.2.10:554/c' }, secrets, camera);
      expect([main, sub].map(({ secret }) => splitCameraUrl(secret).password)).toEqual([
        password,
        password,
      ]);
      expect([main.shown, sub.shown]).toEqual([
        'rtsp://u@192.0.2.10:554/c',
        'rtsp://u@192.0.2.10/b',
      ]);
    }),
  );
});

test('a stored password never goes to another host or port', () => {
  const camera = stored({ url: 'rtsp://u:secret@192.0.2.10/a' });
  const inPath = stored({ url: 'rtsp://192.0.2.10/a?password=secret' });
  for (const [change, before] of [
    [{ url: 'rtsp://u@192.0.2.11/a' }, camera],
    [{ subUrl: 'rtsp://u@192.0.2.10:8554/a' }, camera],
    [{ url: 'rtsp://192.0.2.11/a?password=***' }, inPath],
  ]) {
    expect(() => streamsOf(change, secrets, before)).toThrow(/Give the password again/);
  }
  expect(streamsOf({ url: 'rtsp://192.0.2.11/a' }, secrets, camera).main.secret).not.toContain(
    'secret',
  );
  expect(streamsOf({ url: inPath.url }, secrets, inPath).main.secret).toContain('password=secret');
});
