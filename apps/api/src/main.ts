import { connect, disconnect, markUnwatchedCameras } from '@banksman/db';
import { LivePictures, openFrameStore } from '@banksman/queue';
import { DataFolder, repeat, runService } from '@banksman/service';
import { buildServer } from './server.ts';
import { serveSockets } from './sockets.ts';

const SWEEP_SECONDS = 3;

await runService('api', async (settings, parts) => {
  const folder = new DataFolder(settings.BANKSMAN_DATA_DIR);
  const sql = connect(settings.DATABASE_URL);
  parts.add(() => disconnect(sql));
  const store = parts.own(openFrameStore(settings));
  const app = parts.own(await buildServer(sql, store, folder));
  parts.add(await serveSockets(app, sql, new LivePictures(store)));
  parts.add(repeat('Could not check the cameras', SWEEP_SECONDS, () => markUnwatchedCameras(sql)));
  await app.listen({ host: settings.BANKSMAN_HOST, port: settings.BANKSMAN_PORT });
});
