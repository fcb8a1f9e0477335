import { copyFile, mkdir, open, readdir, rename, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join, parse } from 'node:path';
import { codeOf, type ModelName, type NetworkName } from '@banksman/domain';

/** The path of each model's ONNX graph. */
export type ModelFiles = Record<ModelName, string>;

export interface ModelVersion {
  /** The shipped model is 0, and each install counts on from it. */
  number: number;
  label: string;
  path: string;
  installedAt: Date | null;
  rolledBack: boolean;
}

const SHIPPED_NETWORKS: Record<ModelName, NetworkName> = {
  'pedestrian-ssd': 'pedestrian-ssd',
  'gear-ssd': 'gear-ssd',
  'workwear-rcnn': 'faster-rcnn',
};

const VERSION_FILE = /^(\d+)-(.*?)(\.rolled-back)?\.onnx$/;
const MAX_LABEL_LENGTH = 60;

export function shippedFile(name: string): string {
  return createRequire(import.meta.url).resolve(`@banksman/models/${name}`);
}

/**
 * The models that a site has installed over the shipped ones. The file names are the whole record,
 * so each change is one rename, and a running worker never sees half of one.
 */
export class ModelStore {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Oldest first. */
  async versions(model: ModelName): Promise<[ModelVersion, ...ModelVersion[]]> {
    const folder = join(this.#folder, model);
    const names = await readdir(folder).catch((error) => {
      if (codeOf(error) !== 'ENOENT') {
        throw error;
      }
      return [];
    });
    const installed: ModelVersion[] = [];
    for (const name of names) {
      const [, number, label = '', rolledBack] = VERSION_FILE.exec(name) ?? [];
      if (number) {
        const path = join(folder, name);
        const installedAt = (await stat(path)).mtime;
        installed.push({
          number: Number(number),
          label,
          path,
          installedAt,
          rolledBack: !!rolledBack,
        });
      }
    }
    const path = shippedFile(`${SHIPPED_NETWORKS[model]}.onnx`);
    return [
      { number: 0, label: 'shipped', path, installedAt: null, rolledBack: false },
      ...installed.sort((a, b) => a.number - b.number),
    ];
  }

  async inUse(model: ModelName): Promise<ModelVersion> {
    const versions = await this.versions(model);
    return versions.findLast(({ rolledBack }) => !rolledBack) ?? versions[0];
  }

  async files(): Promise<ModelFiles> {
    return {
      'pedestrian-ssd': (await this.inUse('pedestrian-ssd')).path,
      'gear-ssd': (await this.inUse('gear-ssd')).path,
      'workwear-rcnn': (await this.inUse('workwear-rcnn')).path,
    };
  }

  async install(model: ModelName, file: string): Promise<void> {
    const folder = join(this.#folder, model);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const number = 1 + Math.max(...(await this.versions(model)).map((one) => one.number));
    const label = parse(file)
      .name.replace(/[^\p{L}\p{N}]+/gu, '-')
      .slice(0, MAX_LABEL_LENGTH);
    const draft = join(folder, `draft-${process.pid}`);
    await copyFile(file, draft);
    const written = await open(draft);
    await written.sync().finally(() => written.close());
    await rename(draft, join(folder, `${number}-${label}.onnx`));
  }

  /** Puts the version before back in use. The file is kept, and can be installed again. */
  async rollBack({ path }: ModelVersion): Promise<void> {
    await rename(path, path.replace(/\.onnx$/, '.rolled-back.onnx'));
  }
}
