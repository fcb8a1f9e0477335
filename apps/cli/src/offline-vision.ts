import { availableParallelism } from 'node:os';
import { modelsFolder, readSettings } from '@banksman/service';
import { identifyModel, ModelStore, Vision } from '@banksman/vision';

/** The networks are too small to gain from more threads. */
const MAX_THREADS = 4;

export interface ModelOptions {
  dataDir?: string;
  /** ONNX files to use in place of the installed models. */
  model?: string[];
}

export function dataDirOf({ dataDir }: ModelOptions): string {
  return readSettings({ BANKSMAN_DATA_DIR: dataDir }).BANKSMAN_DATA_DIR;
}

export function openModelStore(options: ModelOptions): ModelStore {
  return new ModelStore(modelsFolder(dataDirOf(options)));
}

/** The models, for a command that has the machine to itself. */
export async function loadVision(options: ModelOptions): Promise<Vision> {
  const files = await openModelStore(options).files();
  for (const file of options.model ?? []) {
    files[await identifyModel(file)] = file;
  }
  return Vision.load(files, Math.min(MAX_THREADS, availableParallelism()));
}
