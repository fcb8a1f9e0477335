import { randomUUID } from 'node:crypto';
import { Installation } from '@banksman/db';
import { DataFolder, Parts, pause } from '@banksman/service';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { scratchFolder } from '../../../test/harness/scratch.ts';
import { startRedis } from '../../../test/harness/servers.ts';
import { removeFrameFolder } from './file-store.ts';
import { openFrameStore } from './frame-store.ts';
import { InferenceClient, serveInference } from './inference.ts';
import { observations } from './observations.ts';

const folder = scratchFolder();
const frame = (shade) => ({ width: 2, height: 1, pixels: new Uint8Array(6).fill(shade) });

describe.each(['Postgres and files', 'Redis'])('on %s', (backend) => {
  const parts = new Parts();
  const settings = { BANKSMAN_INSTALLATION: randomUUID(), BANKSMAN_WORKERS: 1 };
  let store;

  beforeAll(async () => {
    if (backend === 'Redis') {
      settings.REDIS_URL = parts.own(await startRedis(folder)).url;
    } else {
      settings.DATABASE_URL = parts.own(
        await Installation.open(new DataFolder(folder), undefined),
      ).url;
    }
    parts.add(() => removeFrameFolder(settings.BANKSMAN_INSTALLATION));
    store = parts.own(openFrameStore(settings));
  });
  afterAll(() => parts.close());

  test('stored bytes come back until they expire', async () => {
    await store.put('kept', Uint8Array.of(0, 1, 2, 255).subarray(1), 60);
    await store.put('fleeting', Uint8Array.of(1), 0.05);
    await pause(0.1);
    expect([await store.get('kept'), await store.get('fleeting')]).toEqual([
      Buffer.of(1, 2, 255),
      undefined,
    ]);
  });

  test('a frame fails while there is no worker; then each gets its own answer', async () => {
    const client = parts.own(await InferenceClient.open(settings, store));
    await expect(client.analyse(frame(1), { judge: [] })).rejects.toThrow('no worker answered');
    const analyse = async ({ pixels }, { settled: [box] }) =>
      pixels[0] === 7 ? Promise.reject(new Error('bad frame')) : [{ box, score: pixels[0] }];
    parts.own(await serveInference(settings, store, analyse));
    const shades = Array.from({ length: 40 }, (_, shade) => shade);
    const answers = shades.map((shade) =>
      client
        .analyse(frame(shade), { searchSide: 640, settled: [[shade, 0, 1, 1]] })
        .catch(({ message }) => message),
    );
    expect(await Promise.all(answers)).toEqual(
      shades.map((shade) =>
        shade === 7 ? 'bad frame' : [{ box: [shade, 0, 1, 1], score: shade }],
      ),
    );
  });

  test('an observation waits for a consumer, and is delivered again after a failure', async () => {
    await parts.own(await observations.producer(settings)).add({ sequence: 1 });
    const delivered = [];
    const failOnce = async (observation) =>
      delivered.push(observation) === 1 && Promise.reject(new Error('on purpose'));
    parts.own(await observations.consumer(settings, failOnce));
    await expect
      .poll(() => delivered, { timeout: 20_000 })
      .toEqual([{ sequence: 1 }, { sequence: 1 }]);
  });
});
