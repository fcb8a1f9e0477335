import { existsSync } from 'node:fs';
import { type Box, MODEL_NAMES, type ModelName, UserError } from '@banksman/domain';
import { DataFolder, isAgreed } from '@banksman/service';
import { identifyModel, type ModelVersion } from '@banksman/vision';
import { dataDirOf, loadVision, type ModelOptions, openModelStore } from '../offline-vision.ts';
import { readValidationSet } from '../sets/read-set.ts';
import { tableText } from '../table.ts';
import { filesOfModel } from '../train/model-files.ts';
import { compare } from './compare.ts';

const TRIAL_SIDE = 128;
const TRIAL_BOX: Box = [40, 10, 40, 100];

function described({ number, label }: ModelVersion): string {
  return `version ${number} (${label})`;
}

export async function listModels(options: ModelOptions & { json?: boolean }): Promise<void> {
  const store = openModelStore(options);
  const items = [];
  for (const model of MODEL_NAMES) {
    const current = await store.inUse(model);
    for (const { number, label, path, installedAt, rolledBack } of await store.versions(model)) {
      const state = number === current.number ? 'in use' : rolledBack ? 'rolled back' : 'replaced';
      items.push({ model, version: number, label, state, installedAt, path });
    }
  }
  const heading = ['Model', 'Version', 'Label', 'State', 'Installed', 'File'];
  const rows = items.map(({ model, version, label, state, installedAt, path }) => {
    return [model, version, label, state, installedAt?.toISOString().slice(0, 10) ?? '', path];
  });
  console.log(
    options.json ? JSON.stringify({ items }) : tableText({ heading, rows }, heading.length),
  );
}

/** A graph that loads can still fail on its first picture, which must not be a camera's. */
async function tryOut(file: string, options: ModelOptions): Promise<void> {
  const vision = await loadVision({ ...options, model: [file] });
  const frame = {
    width: TRIAL_SIDE,
    height: TRIAL_SIDE,
    pixels: new Uint8Array(3 * TRIAL_SIDE ** 2),
  };
  try {
    await vision.inPhoto(frame, 0);
    await vision.analyse(frame, { judge: [{ box: TRIAL_BOX, score: 1 }], clothes: false });
    await vision.analyse(frame, { embed: TRIAL_BOX });
  } catch {
    throw new UserError(`${file} fails on a picture. Make a model with: banksman train`);
  }
}

interface InstallOptions extends ModelOptions {
  val?: string;
  class?: string[];
  force?: boolean;
}

export async function installModel(file: string, options: InstallOptions): Promise<void> {
  const model = await identifyModel(file);
  await tryOut(file, options);
  const { validation } = filesOfModel(file);
  const set = options.val ?? (existsSync(validation) ? validation : undefined);
  if (!set && !options.force) {
    throw new UserError('Give --val SET to compare it with the model in use first, or --force.');
  }
  const worse = set
    ? await compare(file, await readValidationSet(set, options.class), options)
    : [];
  if (worse.length > 0 && !options.force) {
    throw new UserError(
      `Not installed: it is worse on ${worse.join(', ')}. --force installs it anyway.`,
    );
  }
  if (!options.force && !(await isAgreed('Install it?'))) {
    throw new UserError('Not installed.');
  }
  const folder = new DataFolder(dataDirOf(options));
  const store = openModelStore(options);
  await store.install(model, file);
  console.log(`${model} ${described(await store.inUse(model))} is now in use in ${folder.path}.`);
}

export async function rollBackModel(model: ModelName, options: ModelOptions): Promise<void> {
  const store = openModelStore(options);
  const current = await store.inUse(model);
  if (current.number === 0) {
    throw new UserError(`The shipped ${model} is in use, so there is nothing to roll back.`);
  }
  await store.rollBack(current);
  console.log(`${model} ${described(await store.inUse(model))} is in use again.`);
}
