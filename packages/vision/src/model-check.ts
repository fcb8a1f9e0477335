import { stat } from 'node:fs/promises';
import { type ModelName, UserError } from '@banksman/domain';
import { Network } from './network.ts';

/** Several times the largest paper size. */
const MAX_MODEL_MEGABYTES = 1000;

const GRAPH_NAMES: Record<ModelName, string[]> = {
  'pedestrian-ssd': ['image', 'boxes', 'scores'],
  'gear-ssd': ['image', 'people', 'verdicts', 'boxes', 'fits'],
  'workwear-rcnn': ['image', 'people', 'verdicts', 'boxes', 'embeddings'],
};

/** Loads a file, and tells which of the models it is from its inputs and outputs. */
export async function openModel(path: string, threads: number) {
  const entry = await stat(path).catch(() => undefined);
  if (!entry?.isFile()) {
    throw new UserError(`${path} ${entry ? 'is not a file' : 'does not exist'}.`);
  }
  if (entry.size > MAX_MODEL_MEGABYTES * 1e6) {
    throw new UserError(`${path} is larger than ${MAX_MODEL_MEGABYTES} MB.`);
  }
  const network = await Network.load(path, threads).catch(() => {
    throw new UserError(`${path} is not an ONNX model, or is damaged.`);
  });
  const [model] =
    Object.entries(GRAPH_NAMES).find(([, names]) => names.every((name) => network.has(name))) ?? [];
  if (!model) {
    await network.close();
    throw new UserError(`${path} is not one of Banksman's models. Make one with: banksman train`);
  }
  return { model: model as ModelName, network };
}

export async function identifyModel(path: string): Promise<ModelName> {
  const { model, network } = await openModel(path, 1);
  await network.close();
  return model;
}
