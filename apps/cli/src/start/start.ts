import { once } from 'node:events';
import { Installation, issueSetupToken, resetHealth, setDemoCameras } from '@banksman/db';
import { parseCameraAddress, UserError } from '@banksman/domain';
import { checkRedis, removeFrameFolder } from '@banksman/queue';
import {
  DataFolder,
  onStopSignal,
  Parts,
  readSettings,
  repeat,
  SERVICES,
  SecretBox,
  type Settings,
} from '@banksman/service';
import { RtspServer } from '@banksman/simulator';
import { locateFfmpeg } from '@banksman/video';
import { checkAddress, dashboardUrl } from './address.ts';
import { type DemoVideo, recordedVideos, simulatedVideos } from './demo.ts';
import { Supervised } from './supervised.ts';

const DATABASE_CHECK_SECONDS = 1;

interface Options {
  dataDir?: string;
  port?: string;
  host?: string;
  demo?: string | true;
}

async function openInstallation(settings: Settings, folder: DataFolder, parts: Parts) {
  const installation = parts.own(await Installation.open(folder, settings.DATABASE_URL));
  if (!(await installation.claim())) {
    const place = settings.DATABASE_URL ? 'this database' : folder.path;
    throw new UserError(`Banksman is already running on ${place}. Stop that one first.`);
  }
  parts.add(
    repeat('The database does not answer', DATABASE_CHECK_SECONDS, () =>
      installation.keepRunning(),
    ),
  );
  await resetHealth(installation.sql);
  return installation;
}

async function serveAsCameras(videos: DemoVideo[], parts: Parts) {
  if (videos.length === 0) {
    return [];
  }
  const server = parts.own(await RtspServer.start());
  return videos.map(({ video, ...camera }) => ({
    ...camera,
    streams: { main: parseCameraAddress(server.add(video)), sub: null },
  }));
}

/** Starts everything, and returns the link to open. */
async function launch(options: Options, parts: Parts): Promise<string> {
  const settings = readSettings({
    BANKSMAN_DATA_DIR: options.dataDir,
    BANKSMAN_HOST: options.host,
    BANKSMAN_PORT: options.port,
  });
  const port = await checkAddress(settings.BANKSMAN_HOST, settings.BANKSMAN_PORT);
  await locateFfmpeg();
  if (settings.REDIS_URL) {
    await checkRedis(settings.REDIS_URL);
  }
  const recorded = typeof options.demo === 'string' ? await recordedVideos(options.demo) : [];
  const folder = new DataFolder(settings.BANKSMAN_DATA_DIR);
  const installation = await openInstallation(settings, folder, parts);
  const videos = options.demo === true ? await simulatedVideos(folder) : recorded;
  await setDemoCameras(
    installation.sql,
    new SecretBox(folder),
    await serveAsCameras(videos, parts),
  );

  const id = await installation.id();
  parts.add(() => removeFrameFolder(id));
  const environment = {
    ...process.env,
    BANKSMAN_DATA_DIR: folder.path,
    BANKSMAN_HOST: settings.BANKSMAN_HOST,
    BANKSMAN_PORT: String(port),
    BANKSMAN_INSTALLATION: id,
    DATABASE_URL: installation.url,
  };
  const setupToken = await issueSetupToken(installation.sql);
  const names = SERVICES.flatMap((name) =>
    Array.from({ length: name === 'worker' ? settings.BANKSMAN_WORKERS : 1 }, () => name),
  );
  await Promise.all(names.map((name) => parts.own(new Supervised(name, environment)).ready));

  const url = dashboardUrl(settings.BANKSMAN_HOST, port);
  // In the fragment, the token reaches no log and no Referer header.
  return setupToken ? `${url}/setup#${setupToken}` : url;
}

export async function start(options: Options): Promise<void> {
  const stopping = new AbortController();
  onStopSignal(() => stopping.abort());
  process.stderr.on('error', () => {});
  const parts = new Parts();
  try {
    const link = await launch(options, parts);
    if (!stopping.signal.aborted) {
      console.log(`Banksman is running. Press Ctrl-C to stop it. Open\n\n  ${link}\n`);
      await once(stopping.signal, 'abort');
    }
  } finally {
    await parts.close();
  }
  process.exit(0);
}
