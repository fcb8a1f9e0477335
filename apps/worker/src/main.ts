import { beat, openFrameStore, serveInference } from '@banksman/queue';
import { modelsFolder, runService } from '@banksman/service';
import { ModelStore } from '@banksman/vision';
import { CurrentVision } from './current-vision.ts';

await runService('worker', async (settings, parts) => {
  const models = new ModelStore(modelsFolder(settings.BANKSMAN_DATA_DIR));
  const vision = parts.own(await CurrentVision.load(models));
  const store = parts.own(openFrameStore(settings));
  parts.own(await serveInference(settings, store, vision.analyse));
  parts.add(await beat(store, 'embedder', () => vision.embedder));
  parts.add(await beat(store, 'worker', () => vision.provider));
});
