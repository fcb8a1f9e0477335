import {
  connect,
  disconnect,
  endAbandonedViolations,
  forgetOldCrops,
  writeObservation,
} from '@banksman/db';
import { Archive, Scratch } from '@banksman/evidence';
import { beat, InferenceClient, observations, openFrameStore } from '@banksman/queue';
import { DataFolder, repeat, runService } from '@banksman/service';
import { blurStoredEvidence } from './blurring.ts';
import { applyRetention } from './retention.ts';
import { saveSnapshots } from './snapshots.ts';

const SWEEP_SECONDS = 5;
const FORGET_SECONDS = 60;

await runService('alerts', async (settings, parts) => {
  const folder = new DataFolder(settings.BANKSMAN_DATA_DIR);
  const { media } = folder;
  const sql = connect(settings.DATABASE_URL, 3);
  parts.add(() => disconnect(sql));
  const store = parts.own(openFrameStore(settings));
  parts.own(
    await observations.consumer(settings, async (observation) => {
      await writeObservation(sql, observation, await saveSnapshots(media, observation));
    }),
  );
  parts.add(repeat('Could not end violations', SWEEP_SECONDS, () => endAbandonedViolations(sql)));
  parts.add(repeat('Could not delete old crops', FORGET_SECONDS, () => forgetOldCrops(sql)));
  parts.add(repeat('Could not delete old media', SWEEP_SECONDS, () => applyRetention(sql, media)));
  const { analyse } = parts.own(await InferenceClient.open(settings, store, 'errands'));
  const archive = new Archive(sql, media, analyse);
  const scratch = parts.own(new Scratch(folder, 'alerts'));
  parts.add(
    repeat('Could not blur stored evidence', SWEEP_SECONDS, (signal) =>
      blurStoredEvidence({ sql, media, archive, scratch, signal }),
    ),
  );
  parts.add(await beat(store, 'alerts'));
});
