import { connect, disconnect, listen } from '@banksman/db';
import { atFullSize } from '@banksman/pictures';
import { beat, InferenceClient, LivePictures, observations, openFrameStore } from '@banksman/queue';
import { DataFolder, repeat, runService, SecretBox } from '@banksman/service';
import { Logins } from './logins.ts';
import { Outbox } from './outbox.ts';
import { Roster } from './roster.ts';

const REPORT_SECONDS = 1;

await runService('ingest', async (settings, parts) => {
  const folder = new DataFolder(settings.BANKSMAN_DATA_DIR);
  const secrets = new SecretBox(folder);
  const sql = connect(settings.DATABASE_URL, 2);
  parts.add(() => disconnect(sql));
  const store = parts.own(openFrameStore(settings));
  const analyse = atFullSize(
    parts.own(await InferenceClient.open(settings, store, 'cameras')).analyse,
  );
  const outbox = parts.own(new Outbox(parts.own(await observations.producer(settings))));
  const live = new LivePictures(store);
  const around = { secrets, logins: new Logins(), media: folder.media, analyse, outbox, live };
  const roster = parts.own(new Roster(sql, around));
  await listen(sql, 'watching', roster.invalidate, roster.invalidate);
  parts.add(repeat('Could not reach the database', REPORT_SECONDS, () => roster.update()));
  parts.add(await beat(store, 'ingest'));
});
