import { connect, disconnect, markUnwatchedCameras } from '@banksman/db';
import { heartbeatOf, InferenceClient, LivePictures, openFrameStore } from '@banksman/queue';
import { DataFolder, repeat, runService } from '@banksman/service';
import { buildServer } from './server.ts';
import { serveSockets } from './sockets.ts';
import { Teacher } from './teacher.ts';

const SWEEP_SECONDS = 3;

await runService('api', async (settings, parts) => {
  const folder = new DataFolder(settings.BANKSMAN_DATA_DIR);
  const sql = connect(settings.DATABASE_URL);
  parts.add(() => disconnect(sql));
  const store = parts.own(openFrameStore(settings));
  const { analyse } = parts.own(await InferenceClient.open(settings, store));
  const teacher = new Teacher(sql, analyse, () => heartbeatOf(store, 'embedder'));
  parts.add(
    repeat('Could not learn the uniforms', SWEEP_SECONDS, () => teacher.learnAfter(async () => {})),
  );
  const app = parts.own(await buildServer(sql, store, folder, teacher));
  parts.add(await serveSockets(app, sql, new LivePictures(store)));
  parts.add(repeat('Could not check the cameras', SWEEP_SECONDS, () => markUnwatchedCameras(sql)));
  await app.listen({ host: settings.BANKSMAN_HOST, port: settings.BANKSMAN_PORT });
});
