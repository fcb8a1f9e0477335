import { execFileSync } from 'node:child_process';
import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { locatePostgres } from '@banksman/db';
import { pause } from '@banksman/service';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { bareHead, emptySite, H264, H265, made } from './harness/footage.ts';
import { livingProcesses } from './harness/processes.ts';
import { Product } from './harness/product.ts';
import { scratchFolder } from './harness/scratch.ts';
import { MEDIAMTX, startMediamtx } from './harness/servers.ts';
import { Wire } from './harness/wire.ts';

const folder = scratchFolder();
const LOGIN = { user: 'viewer', pass: 'planted@#&+1' };
const ODD_PASSWORD = 'planted @#/%?&';

// These mostly wait, so they run side by side, which also shows that no camera disturbs another.
describe.skipIf(!MEDIAMTX)('cameras that go wrong', { concurrent: true }, () => {
  let server, basic, product, steady;
  const wires = [];
  const heard = [];

  const urlOf = (path, address = server.address, password = LOGIN.pass) =>
    `rtsp://${LOGIN.user}:${password}@${address}/${path}`;
  const stateOf = (camera) => () => product.get(`/cameras/${camera.id}`);
  const faultsOf = (camera) => async () =>
    (await product.get(`/faults?cameraId=${camera.id}`)).items;
  const remove = (camera) => product.send('DELETE', `/cameras/${camera.id}`);

  async function wired(name, path, alter, password) {
    const wire = await Wire.to(server.address, alter);
    wires.push(wire);
    return [await product.addCamera(name, urlOf(path, wire.address, password)), wire];
  }

  beforeAll(async () => {
    const [walker, empty] = [await bareHead(folder), await emptySite(folder)];
    const quiet = (name, filter, ...more) =>
      made(
        folder,
        `${name}.mp4`,
        '-stream_loop',
        '19',
        '-i',
        empty,
        '-r',
        '5',
        '-vf',
        `scale=320:180,${filter}`,
        ...H264,
        '-g',
        '5',
        ...more,
      );
    const noise = 'noise=alls=5:allf=t';
    const files = {
      quiet: await quiet('quiet', noise),
      black: await quiet('black', `eq=brightness=-1,${noise}`),
      covered: await quiet('covered', `boxblur=40:4,${noise}`),
      frozen: await quiet(
        'frozen',
        'trim=end_frame=1,tpad=stop_mode=clone:stop_duration=10',
        '-qp',
        '25',
      ),
      knocked: await quiet(
        'knocked',
        `crop=280:160:'if(gt(t,9),36,0)':'if(gt(t,9),12,0)',${noise}`,
      ),
      sparse: await made(folder, 'sparse.mp4', '-i', walker, '-s', '320x180', ...H264, '-g', '80'),
      sparse265: await made(
        folder,
        'sparse265.mp4',
        '-i',
        walker,
        '-s',
        '320x180',
        ...H265,
        '-x265-params',
        'keyint=80:log-level=none',
      ),
      main: walker,
      sub: await made(folder, 'sub.mp4', '-i', walker, '-s', '192x108', ...H264),
      sound: await made(folder, 'sound.m4a', '-f', 'lavfi', '-i', 'sine=duration=2'),
    };
    const loops = Object.fromEntries(Object.entries(files).map(([name, loop]) => [name, { loop }]));
    server = await startMediamtx(folder, loops, LOGIN);
    basic = await startMediamtx(
      folder,
      { quiet: loops.quiet },
      { ...LOGIN, pass: ODD_PASSWORD },
      'basic',
    );
    product = await Product.start(join(folder, 'data'));
    (await product.listen()).socket.on('fault', (fault) => heard.push(fault));
    steady = await product.addCamera('Steady', urlOf('quiet'));
  });

  afterAll(async () => {
    await product?.stop();
    await Promise.all([server?.close(), basic?.close(), ...wires.map((wire) => wire.cut())]);
  });

  test('one that is silent for 40 s before its first keyframe is waited for', async ({
    expect,
  }) => {
    const hold = (chunk, age) =>
      chunk[0] === '$'.charCodeAt(0) && age < 40 ? pause(40 - age).then(() => chunk) : chunk;
    const [camera] = await wired('Slow', 'quiet', hold);
    await expect.poll(stateOf(camera)).toMatchObject({ status: 'online' });
    expect(await faultsOf(camera)()).toEqual([]);
  });

  test('one that is knocked says so until its zones are saved', async ({ expect }) => {
    const camera = await product.addCamera('Knocked', urlOf('knocked'));
    await expect.poll(faultsOf(camera)).toMatchObject([{ kind: 'view_changed', endedAt: null }]);
    expect((await stateOf(camera)()).health.faults).toEqual(['view_changed']);
    await product.send('PUT', `/cameras/${camera.id}/zones`, { zones: [] });
    await pause(3);
    expect(await faultsOf(camera)()).toMatchObject([{ endedAt: expect.any(String) }]);
    await remove(camera);
  });

  test.for(['killed', 'frozen'])(
    'one that is %s raises a fault, and is watched again',
    async (how, { expect }) => {
      const [camera, wire] = await wired(how, 'quiet');
      await expect.poll(stateOf(camera)).toMatchObject({ status: 'online' });
      await (how === 'killed' ? wire.cut() : wire.freeze(true));
      await expect
        .poll(stateOf(camera))
        .toMatchObject({ status: 'offline', health: { faults: ['offline'] } });
      await pause(2);
      await (how === 'killed' ? wire.plugIn() : wire.freeze(false));
      const health = { faults: [], lastError: { message: expect.any(String) } };
      await expect.poll(stateOf(camera)).toMatchObject({ status: 'online', problem: null, health });
      const [fault, ...others] = await faultsOf(camera)();
      expect([fault.kind, others]).toEqual(['offline', []]);
      expect(Date.parse(fault.endedAt) - Date.parse(fault.startedAt)).toBeGreaterThan(2000);
      const events = heard.filter(({ id }) => id === fault.id);
      expect([events[0].endedAt, events.at(-1)]).toEqual([null, fault]);
      await remove(camera);
    },
  );

  test.for([
    ['black', /is black/],
    ['covered', /may be covered/],
    ['frozen', /is frozen/],
  ])('a %s picture is not seeing, and is no coverage', async ([path, words], { expect }) => {
    const camera = await product.addCamera(`${path} picture`, urlOf(path));
    const problem = expect.stringMatching(words);
    await expect
      .poll(stateOf(camera))
      .toMatchObject({ status: 'online', problem, health: { faults: ['not_seeing'] } });
    await pause(8);
    await remove(camera);
    await pause(3);
    const [{ seconds }] = await product.query(
      (sql) =>
        sql`SELECT coalesce(sum(seconds), 0) AS seconds FROM coverage WHERE camera_id = ${camera.id}`,
    );
    const [{ startedAt }] = await faultsOf(camera)();
    const seeing = (Date.parse(startedAt) - Date.parse(camera.createdAt)) / 1000;
    expect(seconds).toBeLessThanOrEqual(path === 'frozen' ? seeing + 10 : 0);
  });

  test('people too small in the sub stream are judged in the main one, which is what is recorded', async ({
    expect,
  }) => {
    const camera = await product.addCamera('Far', urlOf('main'), {
      subUrl: `rtsp://${server.address}/sub`,
    });
    await expect.poll(stateOf(camera)).toMatchObject({ width: 192, health: { stream: 'sub' } });
    await expect.poll(stateOf(camera)).toMatchObject({ width: 960, health: { stream: 'main' } });
    await expect
      .poll(async () => (await product.violationsOf(camera))[0])
      .toMatchObject({ kind: 'no_helmet', width: 960 });
    expect(await faultsOf(camera)()).toEqual([]);
    await remove(camera);
  });

  test('with no sharper stream, its health says that they cannot be judged', async ({ expect }) => {
    const camera = await product.addCamera('Too far', urlOf('sub'));
    const health = { unjudgedShare: 1, notices: [expect.stringMatching(/under 48 px/)] };
    await expect.poll(stateOf(camera)).toMatchObject({ health });
    await remove(camera);
  });

  test("times go by the server's clock, whatever the camera's says", async ({ expect }) => {
    const SENDER_REPORT = Buffer.from('2401001c80c8', 'hex');
    let altered = 0;
    const yearsBack = (chunk) => {
      const at = chunk.indexOf(SENDER_REPORT);
      if (at >= 0) {
        chunk.writeUInt32BE(chunk.readUInt32BE(at + 12) - 1e8 * ++altered, at + 12);
      }
      return chunk;
    };
    const [camera] = await wired('Wrong clock', 'quiet', yearsBack);
    await expect.poll(() => altered).toBeGreaterThanOrEqual(2);
    const recorded = async () => {
      const to = new Date().toISOString();
      const { recorded } = await product.get(
        `/cameras/${camera.id}/timeline?from=${camera.createdAt}&to=${to}`,
      );
      return recorded.map((span) => Date.parse(span.to) - Date.parse(span.from) > 20_000);
    };
    await expect.poll(recorded).toEqual([true]);
    await remove(camera);
  });

  test('a disk that takes no more stops the recording, says so, and stops nothing else', async ({
    expect,
  }) => {
    const camera = await product.addCamera('No disk', urlOf('quiet'));
    const place = () =>
      join(product.dataDir, 'media/recordings', new Date().toISOString().slice(0, 10), camera.id);
    await expect.poll(() => existsSync(place())).toBe(true);
    renameSync(place(), `${place()}-moved`);
    writeFileSync(place(), 'A file in the way of the folder');
    const health = { notices: [expect.stringMatching(/^Nothing is being recorded/)], faults: [] };
    await expect.poll(stateOf(camera)).toMatchObject({ status: 'online', health });
    rmSync(place());
    await expect.poll(async () => (await stateOf(camera)()).health.notices).toEqual([]);
    expect(await faultsOf(camera)()).toEqual([]);
    await remove(camera);
  });

  test.for(['sparse', 'sparse265'])(
    'one that says nothing of its format is joined between keyframes: %s',
    async (path, { expect }) => {
      await product.send('POST', '/cameras/test', { url: urlOf(path) });
      const unsaid = (chunk) =>
        chunk.includes('sprop-') ? chunk.toString().replaceAll('sprop-', 'xprop-') : chunk;
      const [camera] = await wired(path, path, unsaid);
      await expect.poll(stateOf(camera)).toMatchObject({ status: 'online', width: 320 });
      expect(await faultsOf(camera)()).toEqual([]);
      await remove(camera);
    },
  );

  test('either stream stands in for the other', async ({ expect }) => {
    for (const [main, sub, stream] of [
      ['quiet', 'nowhere', 'main'],
      ['nowhere', 'quiet', 'sub'],
    ]) {
      const camera = await product.addCamera(`Only ${stream}`, urlOf(main), { subUrl: urlOf(sub) });
      const health = { stream, notices: [expect.stringMatching(/is down.*Wrong path/)] };
      await expect.poll(stateOf(camera)).toMatchObject({ status: 'online', health });
      await remove(camera);
    }
  });

  test('a wrong password is tried once, and the right one takes effect at once', async ({
    expect,
  }) => {
    const [camera, wire] = await wired('Refused', 'quiet', undefined, 'guess');
    await expect
      .poll(stateOf(camera))
      .toMatchObject({ problem: expect.stringMatching(/^Wrong password/) });
    await pause(10);
    expect(wire.requests.match(/^Authorization/gm)).toHaveLength(1);
    await product.send('PATCH', `/cameras/${camera.id}`, { password: LOGIN.pass });
    await expect.poll(stateOf(camera)).toMatchObject({ status: 'online' });
    expect(wire.requests.match(/^Transport.*/gm)).toEqual([expect.stringContaining('RTP/AVP/TCP')]);

    expect(await product.send('PATCH', `/cameras/${camera.id}`, { paused: true })).toMatchObject({
      status: 'paused',
    });
    await expect.poll(() => wire.connections).toBe(0);
    await product.send('PATCH', `/cameras/${camera.id}`, { paused: false });
    await expect.poll(stateOf(camera)).toMatchObject({ status: 'online' });
    await remove(camera);
    await expect.poll(() => wire.connections).toBe(0);
  });

  test('a test names each cause', async ({ expect }) => {
    const onlySha256 = (chunk) =>
      chunk.includes('WWW-Authenticate')
        ? chunk
            .toString()
            .replace(
              /(WWW-Authenticate: Digest realm="\w+", nonce="\w+").*/,
              '$1, algorithm=SHA-256',
            )
        : chunk;
    const strict = await Wire.to(server.address, onlySha256);
    wires.push(strict);
    for (const [url, cause] of [
      [urlOf('quiet', '127.0.0.1:1'), /^Unreachable/],
      [urlOf('quiet', server.address, 'guess'), /^Wrong password/],
      [urlOf('quiet', strict.address), /SHA-256 digest: set its RTSP authentication to MD5/],
      [urlOf('nowhere'), /^Wrong path/],
      [urlOf('sound'), /^No video/],
    ]) {
      const { items } = await product.send('POST', '/cameras/test', { url });
      expect(items).toMatchObject([{ problem: expect.stringMatching(cause), video: null }]);
    }
  });

  test('a password with every awkward character works raw, encoded or apart', async ({
    expect,
  }) => {
    for (const source of [
      { url: urlOf('quiet', basic.address, ODD_PASSWORD) },
      { url: urlOf('quiet', basic.address, encodeURIComponent(ODD_PASSWORD)) },
      { url: `rtsp://${basic.address}/quiet`, user: LOGIN.user, password: ODD_PASSWORD },
    ]) {
      const { items } = await product.send('POST', '/cameras/test', source);
      expect(items).toMatchObject([{ video: { codec: 'H.264', width: 320, height: 180, fps: 5 } }]);
    }
  });

  test('so does a colon, which this server cannot check', async ({ expect }) => {
    const wire = await Wire.to(basic.address);
    wires.push(wire);
    await product.send('POST', '/cameras/test', { url: urlOf('quiet', wire.address, 'a:b@c') });
    expect(wire.requests).toContain(`Basic ${btoa(`${LOGIN.user}:a:b@c`)}`);
  });

  test('a URL cannot name a local file or give ffmpeg an option', async ({ expect }) => {
    const file = join(folder, 'quiet.mp4');
    for (const url of [
      file,
      `file:${file}`,
      `concat:${file}`,
      `-i ${file}`,
      `${urlOf('a')}\nfile '${file}'`,
    ]) {
      expect(await product.send('POST', '/cameras/test', { url })).toMatchObject({
        error: 'Bad Request',
      });
    }
    const { items } = await product.send('POST', '/cameras/test', {
      url: `${urlOf('a')}' -i '${file}`,
    });
    expect(items).toMatchObject([{ video: null }]);
  });

  test('all the while, a steady camera was undisturbed', { concurrent: false }, async ({
    expect,
  }) => {
    expect(await faultsOf(steady)()).toEqual([]);
    const { health } = await stateOf(steady)();
    expect(health).toMatchObject({ lastError: null, notices: [] });
    expect(health.watchedRate).toBeGreaterThan(0);
  });

  test('and the passwords got into no log, process, job, reply, metric or dump', {
    concurrent: false,
  }, async ({ expect }) => {
    const [{ options }] = await product.query(async (sql) => [sql]);
    const env = {
      PGHOST: options.host[0],
      PGPORT: options.port[0],
      PGUSER: options.user,
      PGPASSWORD: options.pass,
    };
    // With alerts stopped, jobs stay in the queue's tables for the dump to hold.
    const alerts = product.processes().find(({ command }) => command.startsWith('banksman-alerts'));
    process.kill(alerts.pid, 'SIGSTOP');
    await pause(5.5);
    const dump = execFileSync(join(locatePostgres(), 'pg_dump'), ['postgres'], {
      env,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
    process.kill(alerts.pid, 'SIGCONT');
    expect(dump).toMatch(/"coverage"/);
    const replies = ['/api/v1/cameras', '/api/v1/cameras/export', '/api/v1/faults', '/metrics'];
    const everything = JSON.stringify([
      product.output,
      livingProcesses(),
      await Promise.all(replies.map(async (url) => (await product.bytes(url)).toString())),
      dump,
    ]);
    expect(everything).toContain(server.address);
    for (const spelling of ['planted', Buffer.from('planted').toString('hex')]) {
      expect(everything.includes(spelling)).toBe(false);
    }
  });
});
