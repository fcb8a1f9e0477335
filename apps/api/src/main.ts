import { connect, disconnect, markUnwatchedCameras } from '@banksman/db';
import { Archive, Scratch } from '@banksman/evidence';
import { heartbeatOf, InferenceClient, LivePictures, openFrameStore } from '@banksman/queue';
import { DataFolder, repeat, runService } from '@banksman/service';
import { exporting } from './exporting.ts';
import { Player } from './player.ts';
import { scanning } from './scanning.ts';
import { buildServer } from './server.ts';
import { serveSockets } from './sockets.ts';
import { workOnTasks } from './tasks.ts';
import { Teacher } from './teacher.ts';

const SWEEP_SECONDS = 3;

await runService('api', async (settings, parts) => {
  const folder = new DataFolder(settings.BANKSMAN_DATA_DIR);
  const sql = connect(settings.DATABASE_URL);
  parts.add(() => disconnect(sql));
  const store = parts.own(openFrameStore(settings));
  const { analyse, analysePatiently } = parts.own(
    await InferenceClient.open(settings, store, 'errands'),
  );
  const teacher = new Teacher(sql, analyse, () => heartbeatOf(store, 'embedder'));
  parts.add(
    repeat('Could not learn the uniforms', SWEEP_SECONDS, () => teacher.learnAfter(async () => {})),
  );
  const archive = new Archive(sql, folder.media, analysePatiently);
  const scratch = parts.own(new Scratch(folder, 'api'));
  const player = new Player(scratch);
  parts.add(repeat('Could not delete played videos', SWEEP_SECONDS, () => player.forgetOld()));
  parts.add(workOnTasks(sql, 'export', exporting(sql, archive, scratch)));
  parts.add(workOnTasks(sql, 'upload', scanning(sql, folder.media, analysePatiently)));
  const means = { sql, store, folder, settings, teacher, archive, player };
  const app = parts.own(await buildServer(means));
  parts.add(await serveSockets(app, sql, new LivePictures(store)));
  parts.add(repeat('Could not check the cameras', SWEEP_SECONDS, () => markUnwatchedCameras(sql)));
  await app.listen({ host: settings.BANKSMAN_HOST, port: settings.BANKSMAN_PORT });
});
