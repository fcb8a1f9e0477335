import {
  connect,
  disconnect,
  endAbandonedViolations,
  forgetOldCrops,
  writeObservation,
} from '@banksman/db';
import { beat, observations, openFrameStore } from '@banksman/queue';
import { DataFolder, repeat, runService } from '@banksman/service';
import { saveSnapshot } from './snapshots.ts';

const SWEEP_SECONDS = 5;
const FORGET_SECONDS = 60;

await runService('alerts', async (settings, parts) => {
  const { media } = new DataFolder(settings.BANKSMAN_DATA_DIR);
  const sql = connect(settings.DATABASE_URL, 2);
  parts.add(() => disconnect(sql));
  const store = parts.own(openFrameStore(settings));
  parts.own(
    await observations.consumer(settings, async (observation) => {
      await writeObservation(sql, observation, await saveSnapshot(media, observation));
    }),
  );
  parts.add(repeat('Could not end violations', SWEEP_SECONDS, () => endAbandonedViolations(sql)));
  parts.add(repeat('Could not delete old crops', FORGET_SECONDS, () => forgetOldCrops(sql)));
  parts.add(await beat(store, 'alerts'));
});
