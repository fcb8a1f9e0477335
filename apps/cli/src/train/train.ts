import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { copyFile, readFile, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { type NetworkName, UserError } from '@banksman/domain';
import { DataFolder } from '@banksman/service';
import { writeTrainingSet } from '@banksman/simulator';
import { shippedFile } from '@banksman/vision';
import { compare } from '../models/compare.ts';
import { dataDirOf, loadVision, type ModelOptions } from '../offline-vision.ts';
import { writeCoco } from '../sets/coco.ts';
import { checkOutput, isFolder } from '../user-files.ts';
import { filesOfModel } from './model-files.ts';
import { splitSet, writeForTraining } from './own-set.ts';
import { runPython } from './python.ts';

const SHIPPED_STEPS: Record<NetworkName, number> = {
  'pedestrian-ssd': 31_000,
  'gear-ssd': 17_000,
  'faster-rcnn': 18_000,
  'grid-rcnn': 18_000,
};
const FINE_TUNING_STEPS = { perPicture: 3, least: 300, most: 3000 };

interface Options extends ModelOptions {
  output?: string;
  steps?: number;
  val?: string;
  class?: string[];
  from?: string;
  size: 'edge' | 'paper';
  without?: string[];
  rebuild?: boolean;
  leaveOut?: string;
}

/** One training. All that decides its result names its folder, so the same command resumes it. */
class Run {
  readonly folder: string;
  readonly files: ReturnType<typeof filesOfModel>;
  readonly #model: NetworkName;
  readonly #home: string;
  readonly #words: string[];

  constructor(model: NetworkName, options: Options, words: string[], inputs: unknown) {
    const { size, without = [], output } = options;
    this.#model = model;
    this.#home = new DataFolder(dataDirOf(options)).training;
    this.#words = [model, '--size', size, ...without.map((idea) => `--without=${idea}`), ...words];
    const hash = createHash('sha256').update(JSON.stringify([this.#words, inputs]));
    const name = `${model}-${hash.digest('hex').slice(0, 8)}`;
    this.folder = join(this.#home, name);
    this.files = filesOfModel(output ?? `${name}.onnx`);
  }

  async train(labels: string, cache: string): Promise<void> {
    const finder = shippedFile('pedestrian-ssd.safetensors');
    const places = [
      '--labels',
      labels,
      '--finder',
      finder,
      '--work',
      this.folder,
      '--cache',
      cache,
    ];
    await runPython(this.#home, ['train', ...this.#words, ...places]);
    const made = filesOfModel(join(this.folder, `${this.#model}.onnx`));
    await copyFile(made.checkpoint, this.files.checkpoint);
    await copyFile(made.graph, this.files.graph);
    await rm(this.folder, { recursive: true });
    console.log(`Wrote ${this.files.graph}, and its checkpoint ${this.files.checkpoint}`);
  }
}

/** The shipped weights are of the edge size, with every idea. Other designs start from a backbone. */
async function startOf(model: NetworkName, { from, size, without }: Options) {
  const isShippedDesign = size === 'edge' && !without;
  if (from && !isShippedDesign) {
    throw new UserError('A checkpoint has its own design, so --from takes no --size or --without.');
  }
  if (!isShippedDesign) {
    return { words: [], digest: '' };
  }
  const path = from
    ? resolve(from.replace(/\.onnx$/i, '.safetensors'))
    : shippedFile(`${model}.safetensors`);
  const bytes = await readFile(path).catch(() => {
    throw new UserError(`Cannot read the checkpoint ${path}.`);
  });
  return { words: ['--start', path], digest: createHash('sha256').update(bytes).digest('hex') };
}

async function fineTune(model: NetworkName, dataset: string, options: Options): Promise<void> {
  const start = await startOf(model, options);
  const { training, validation } = await splitSet(model, dataset, options);
  const { perPicture, least, most } = FINE_TUNING_STEPS;
  const usual = Math.max(least, Math.min(most, perPicture * training.pictures.length));
  const steps = options.steps ?? (start.digest ? usual : SHIPPED_STEPS[model]);
  const changed = training.pictures.map(({ path }) => statSync(path).mtimeMs);
  const run = new Run(
    model,
    options,
    ['--steps', String(steps), ...start.words],
    [training, changed, start.digest],
  );
  await checkOutput(run.files.graph, []);
  console.error(
    `Training ${model} on ${training.pictures.length} pictures, with ${validation.pictures.length} kept for validation.`,
  );
  const labels = await writeForTraining(training, run.folder, () => loadVision(options));
  const cache = join(run.folder, 'pixels');
  await run.train(labels, cache).finally(() => rm(cache, { recursive: true, force: true }));
  await writeCoco(run.files.validation, validation);
  await compare(run.files.graph, validation, options);
  console.log(`\nTo use it: banksman models install ${run.files.graph}`);
}

async function rebuild(model: NetworkName, folder: string, options: Options): Promise<void> {
  if (!(await isFolder(folder))) {
    throw new UserError(`${folder} is not the folder of the public sets.`);
  }
  const words = [
    '--steps',
    String(options.steps ?? SHIPPED_STEPS[model]),
    '--public',
    resolve(folder),
  ];
  const run = new Run(
    model,
    options,
    [...words, ...(options.leaveOut ? [`--leave-out=${options.leaveOut}`] : [])],
    null,
  );
  await checkOutput(run.files.graph, []);
  const rendered = join(run.folder, '../rendered');
  if (!existsSync(join(rendered, 'train.json'))) {
    await writeTrainingSet(rendered);
  }
  await run.train(join(rendered, 'train.json'), join(run.folder, '../pixels'));
}

export async function train(model: NetworkName, dataset: string, options: Options): Promise<void> {
  if (options.output && !/\.onnx$/i.test(options.output)) {
    throw new UserError('The name given to --output must end in .onnx.');
  }
  if (options.leaveOut && !options.rebuild) {
    throw new UserError('--leave-out names one of the public sets, so it needs --rebuild.');
  }
  await (options.rebuild ? rebuild : fineTune)(model, dataset, options);
}
