import { beat, openFrameStore, serveInference } from '@banksman/queue';
import { runService } from '@banksman/service';
import { Vision } from '@banksman/vision';

await runService('worker', async (settings, parts) => {
  const vision = await Vision.load();
  const store = parts.own(openFrameStore(settings));
  parts.own(await serveInference(settings, store, vision.analyse));
  parts.add(await beat(store, 'worker', vision.provider));
});
