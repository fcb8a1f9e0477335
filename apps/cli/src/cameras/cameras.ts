import { writeFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { Register } from '@banksman/cameras';
import { allCameras, type Database, listSites } from '@banksman/db';
import {
  type Camera,
  cameraChangeSchema,
  checkedInput,
  newCameraSchema,
  type Source,
  sourceSchema,
  UserError,
  videoInWords,
} from '@banksman/domain';
import { SecretBox } from '@banksman/service';
import askPassword from '@inquirer/password';
import { withDatabase } from '../database.ts';
import { checkOutput } from '../user-files.ts';
import { type Output, show } from './output.ts';
import { siteIdOf } from './sites.ts';

type Options = Output &
  Source & { name?: string; site?: string; paused?: boolean; picture?: string };

/** There is no flag for the password, because `ps` and the shell's history would show it. */
async function sourceOf(options: Options): Promise<Source> {
  // The same goes for a URL with a password in it, which this takes out of `ps`.
  process.title = 'banksman cameras';
  if (options.user === undefined) {
    return checkedInput(sourceSchema, options);
  }
  const password = process.stdin.isTTY
    ? await askPassword({ message: "The camera's password:" }, { output: process.stderr })
    : (await text(process.stdin)).replace(/\r?\n$/, '');
  return checkedInput(sourceSchema, { ...options, ...(password && { password }) });
}

async function cameraIdOf(sql: Database, wanted: string): Promise<string> {
  const [camera, other] = (await allCameras(sql)).filter(
    ({ id, name }) => id === wanted || name.toLowerCase() === wanted.toLowerCase(),
  );
  if (!camera || other) {
    throw new UserError(
      other
        ? `Several cameras are named ${wanted}. Give the id that \`cameras list --json\` shows.`
        : `There is no camera named ${wanted}.`,
    );
  }
  return camera.id;
}

function withRegister<Result>(
  { dataDir }: Output,
  use: (register: Register, sql: Database) => Promise<Result>,
) {
  return withDatabase(dataDir, (sql, folder) => use(new Register(sql, new SecretBox(folder)), sql));
}

function showOne({ json }: Output, camera: Camera | undefined): void {
  console.log(json ? JSON.stringify(camera) : camera?.id);
}

export async function listCameras(options: Output): Promise<void> {
  const [cameras, sites] = await withDatabase(options.dataDir, async (sql) => {
    return [await allCameras(sql), await listSites(sql)] as const;
  });
  show(options, cameras, ['Camera', 'Site', 'Status', 'URL', 'Problem'], (camera) => [
    camera.name,
    sites.find(({ id }) => id === camera.siteId)?.name ?? '',
    camera.status,
    camera.url,
    camera.problem ?? camera.health.notices.join(' '),
  ]);
}

export async function addCamera(name: string, options: Options): Promise<void> {
  const camera = checkedInput(newCameraSchema, { ...(await sourceOf(options)), name });
  const added = await withRegister(options, async (register, sql) =>
    register.add({ ...camera, siteId: await siteIdOf(sql, options.site) }),
  );
  showOne(options, added);
}

export async function editCamera(wanted: string, options: Options): Promise<void> {
  const { name, paused, site } = options;
  const change = checkedInput(cameraChangeSchema, { ...(await sourceOf(options)), name, paused });
  const changed = await withRegister(options, async (register, sql) =>
    register.change(await cameraIdOf(sql, wanted), {
      ...change,
      siteId: await siteIdOf(sql, site),
    }),
  );
  showOne(options, changed);
}

export async function removeCamera(wanted: string, options: Output): Promise<void> {
  await withRegister(options, async (register, sql) =>
    register.remove(await cameraIdOf(sql, wanted)),
  );
}

export async function testCamera(wanted: string | undefined, options: Options): Promise<void> {
  const source = await sourceOf(options);
  if (options.picture) {
    await checkOutput(options.picture, []);
  }
  const trials = await withRegister(options, async (register, sql) =>
    register.test(source, wanted && (await cameraIdOf(sql, wanted))),
  );
  const picture = trials.find(({ video }) => video)?.video?.picture;
  if (!picture) {
    throw new UserError(trials[0]?.problem ?? '');
  }
  if (options.picture) {
    await writeFile(options.picture, picture.replace(/^.*,/, ''), 'base64');
  }
  show(options, trials, ['Stream', 'URL', 'Result'], ({ stream, url, video, problem }) => [
    stream,
    url,
    video ? videoInWords(video) : (problem ?? ''),
  ]);
  const failed = trials.find(({ problem }) => problem);
  if (failed) {
    throw new UserError(`The ${failed.stream} stream failed. ${failed.problem}`);
  }
}
