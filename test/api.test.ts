import { afterAll, beforeAll, expect, test } from 'vitest';
import { ADMIN } from './harness/browser.ts';
import { Product } from './harness/product.ts';
import { scratchFolder } from './harness/scratch.ts';

const folder = scratchFolder();
const DEAD_CAMERA = 'rtsp://admin:secret@127.0.0.1:1/stream';
const SOME_ID = '00000000-0000-4000-8000-000000000000';
let product;

beforeAll(async () => {
  product = await Product.start(folder);
});
afterAll(() => product?.stop());

const post = (path, body, options) =>
  product.fetch(`/api/v1${path}`, { method: 'POST', body, ...options });

test('it listens on loopback and is healthy without a token', async () => {
  expect(product.origin).toMatch(/^http:\/\/127\.0\.0\.1:/);
  const response = await product.fetch('/healthz', { token: null });
  expect([response.status, (await response.json()).ready]).toEqual([200, true]);
});

test('every route but health and signing in needs a token, and says so', async () => {
  const open = [];
  for (const [path, methods] of Object.entries((await product.get('/openapi.json')).paths)) {
    for (const [method, { security }] of Object.entries(methods)) {
      const call = (token) =>
        product.fetch(path.replaceAll(/\{\w+\}/g, SOME_ID), {
          method: method.toUpperCase(),
          token,
        });
      if (security?.length === 0) {
        open.push(path);
      } else {
        expect([path, (await call(null)).status, (await call('bk_wrong')).status]).toEqual([
          path,
          401,
          401,
        ]);
      }
    }
  }
  expect(open.sort()).toEqual(['/api/v1/auth/login', '/api/v1/auth/setup', '/healthz']);
  await expect(product.listen({})).rejects.toThrow(/Sign in/);
  await expect(product.listen({ auth: { token: 'bk_wrong' } })).rejects.toThrow(/Sign in/);
});

test('a viewer reads but changes nothing', async () => {
  const token = await product.createToken('viewer');
  expect((await product.fetch('/api/v1/cameras', { token })).status).toBe(200);
  expect((await post('/cameras', { name: 'Gate', url: DEAD_CAMERA }, { token })).status).toBe(403);
});

test('the link works once, and its session only from the dashboard itself', async () => {
  const setUp = (token) => post('/auth/setup', { ...ADMIN, token }, { token: null });
  const linkToken = new URL(product.link).hash.slice(1);
  expect((await setUp('guess')).status).toBe(403);
  const [cookie] = (await setUp(linkToken)).headers.get('set-cookie').split(';');
  expect((await setUp(linkToken)).status).toBe(403);

  const me = (origin) =>
    product.fetch('/api/v1/auth/me', { token: null, headers: { cookie, origin } });
  expect(await (await me(product.origin)).json()).toEqual({ name: ADMIN.name, role: 'admin' });
  expect((await me('http://127.0.0.1:1')).status).toBe(401);
  await expect(
    product.listen({ extraHeaders: { cookie, origin: 'http://127.0.0.1:1' } }),
  ).rejects.toThrow(/Sign in/);

  const { socket } = await product.listen({ extraHeaders: { cookie } });
  await post('/auth/logout', undefined, { token: null, headers: { cookie } });
  expect((await me(product.origin)).status).toBe(401);
  await expect.poll(() => socket.connected).toBe(false);
});

test('guessing passwords is cut short', async () => {
  const guesses = Array.from({ length: 12 }, () =>
    post('/auth/login', { name: 'x', password: 'y' }),
  );
  const statuses = (await Promise.all(guesses)).map(({ status }) => status);
  expect(new Set(statuses)).toEqual(new Set([401, 429]));
});

test.each([
  [{ name: 'Gate', url: 'file:///video.mp4' }, /starts with rtsp/],
  [{ name: 'Gate', url: 'rtsp://127.0.0.1:port/stream' }, /no valid address/],
  [{ name: 'Gate', url: 'rtsp://127.0.0.1/a\nb' }, /line breaks/],
  [{ name: ' ', url: DEAD_CAMERA }, /^name: /],
  [{ name: 'Gate' }, /^url: /],
])('a bad camera is refused with its cause: %j', async (camera, cause) => {
  const response = await post('/cameras', camera);
  expect([response.status, (await response.json()).message]).toEqual([
    400,
    expect.stringMatching(cause),
  ]);
});

test('a camera that does not answer is registered, and says why in one line', async () => {
  const camera = await product.addCamera("Gate'; 北门", DEAD_CAMERA);
  expect(camera).toMatchObject({ name: "Gate'; 北门", url: 'rtsp://admin@127.0.0.1:1/stream' });
  await expect
    .poll(() => product.get(`/cameras/${camera.id}`))
    .toMatchObject({ status: 'offline', problem: expect.stringMatching(/Nothing answers/) });
  expect(product.output.match(/Nothing answers/g)).toHaveLength(1);
  expect(await product.metric('banksman_frames_analysed_total', camera)).toBe(0);
  expect(await product.metric('banksman_frames_dropped_total', camera)).toBe(0);
});

test('pages hold every camera once, and a removed one is gone', async () => {
  const [removed] = await Promise.all(
    ['a', 'b', 'c', 'd'].map((name) => product.addCamera(name, DEAD_CAMERA)),
  );
  const remove = () => product.fetch(`/api/v1/cameras/${removed.id}`, { method: 'DELETE' });
  expect([(await remove()).status, (await remove()).status]).toEqual([204, 404]);
  const first = await product.get('/cameras?limit=3');
  const second = await product.get(`/cameras?limit=3&cursor=${first.nextCursor}`);
  const ids = (page) => page.items.map(({ id }) => id);
  expect([...ids(first), ...ids(second)]).toEqual(ids(await product.get('/cameras')));
  expect([second.items.length, second.nextCursor]).toEqual([1, null]);
  expect((await product.fetch('/api/v1/cameras?cursor=nonsense')).status).toBe(400);
});
