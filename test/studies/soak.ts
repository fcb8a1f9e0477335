import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { pause } from '@banksman/service';
import { expect, onTestFinished, test } from 'vitest';
import { bareHead, H264, H265, made, quietSite } from '../harness/footage.ts';
import { survivorsOf } from '../harness/processes.ts';
import { Product } from '../harness/product.ts';
import { scratchFolder } from '../harness/scratch.ts';
import { startMediamtx } from '../harness/servers.ts';
import { Wire } from '../harness/wire.ts';

const folder = scratchFolder();
const MINUTES = 30;
const LOGIN = { user: 'viewer', pass: 'secret' };
const KINDS = ['ingest', 'worker', 'alerts', 'api', 'ffmpeg', 'postgres'];

function filesIn(path) {
  return readdirSync(path, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(path, join(entry.parentPath, entry.name)));
}

/** Megabytes by kind of process, with shared pages shared out, and what ingest holds open. */
function measure(product) {
  const row = { ...Object.fromEntries(KINDS.map((kind) => [kind, 0])), ffmpegs: 0, handles: 0 };
  for (const { pid, command } of product.processes()) {
    try {
      const kind = KINDS.find((one) => command.split(' ')[0].includes(one));
      row[kind] += Math.round(
        /^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1] / 1024,
      );
      row.ffmpegs += Number(kind === 'ffmpeg');
      row.handles += kind === 'ingest' ? readdirSync(`/proc/${pid}/fd`).length : 0;
    } catch {
      // It has just ended.
    }
  }
  return row;
}

test(`eight cameras for ${MINUTES} minutes, of which two keep failing`, async () => {
  const walker = ['-i', await bareHead(folder), '-s', '640x360'];
  const paths = {
    busy: { loop: await made(folder, 'busy.mp4', ...walker, ...H264) },
    hevc: { loop: await made(folder, 'hevc.mp4', ...walker, ...H265) },
    quiet: { loop: await quietSite(folder) },
  };
  const server = await startMediamtx(folder, paths, LOGIN);
  const wires = [await Wire.to(server.address), await Wire.to(server.address)];
  const product = await Product.start(join(folder, 'data'));
  onTestFinished(() =>
    Promise.all([product.stop(), server.close(), ...wires.map((wire) => wire.cut())]),
  );
  const urlOf = (path, { address } = server) => `rtsp://viewer:secret@${address}/${path}`;
  const steady = [await product.addCamera('Two streams', urlOf('hevc'), { subUrl: urlOf('busy') })];
  for (const path of ['hevc', 'quiet', 'quiet', 'quiet', 'quiet']) {
    steady.push(await product.addCamera(path, urlOf(path)));
  }
  await product.addCamera('Killed', urlOf('busy', wires[0]));
  await product.addCamera('Hung', urlOf('busy', wires[1]));

  const rows = {};
  for (let half = 1; half <= 2 * MINUTES; half++) {
    await wires[0].cut();
    wires[1].freeze(true);
    await pause(11);
    await wires[0].plugIn();
    wires[1].freeze(false);
    await pause(19);
    if (half % 6 === 0) {
      const { clipUrl } = (await product.violationsOf(steady[0]))[1];
      await product.bytes(clipUrl);
      rows[`minute ${half / 2}`] = measure(product);
    }
  }
  console.table(rows);

  const faults = (await product.get('/faults?limit=1000')).items;
  const children = product.processes();
  await product.stop();
  const [named, [{ violations }]] = await product.query(async (sql) => [
    await sql`SELECT path FROM segments UNION SELECT snapshot FROM violations UNION SELECT path FROM loose_files`.values(),
    await sql`SELECT count(*)::int AS violations FROM violations`,
  ]);
  const media = filesIn(join(product.dataDir, 'media'));
  console.log({ faults: faults.length, violations, files: media.length });
  const known = new Set(named.flat());
  expect(media.filter((path) => !known.has(path))).toEqual([]);
  expect(filesIn(join(product.dataDir, 'scratch'))).toEqual([]);
  expect(survivorsOf(children)).toEqual([]);
  expect(faults.filter(({ cameraId }) => steady.some(({ id }) => id === cameraId))).toEqual([]);
});
