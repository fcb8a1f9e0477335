import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, messageOf, UserError } from '@banksman/domain';

/** Commands that only read the installed models must not make a data folder. */
export function modelsFolder(dataFolder: string): string {
  return join(dataFolder, 'models');
}

/** Where one installation keeps its files. Only its owner can read them. */
export class DataFolder {
  readonly path: string;
  readonly postgres: string;
  readonly media: string;
  /** Videos being made or played. Emptied when the service that made them starts. */
  readonly scratch: string;
  readonly demo: string;
  readonly training: string;

  constructor(path: string) {
    try {
      mkdirSync(path, { recursive: true, mode: 0o700 });
      this.path = path;
      this.postgres = join(path, 'postgres');
      this.media = join(path, 'media');
      this.scratch = join(path, 'scratch');
      this.demo = join(path, 'demo');
      this.training = join(path, 'training');
      mkdirSync(this.media, { recursive: true, mode: 0o700 });
    } catch (error) {
      throw new UserError(
        `Cannot use ${path} as the data folder (${messageOf(error)}). Choose another with --data-dir.`,
      );
    }
  }

  /** A random secret that is made on first use. Processes that race for it get the same one. */
  secret(name: 'postgres.key' | 'cameras.key'): string {
    const file = join(this.path, name);
    if (!existsSync(file)) {
      const draft = `${file}.${process.pid}`;
      writeFileSync(draft, randomBytes(32).toString('hex'), { mode: 0o600, flush: true });
      try {
        linkSync(draft, file);
      } catch (error) {
        if (codeOf(error) !== 'EEXIST') {
          throw error;
        }
      } finally {
        rmSync(draft);
      }
    }
    return readFileSync(file, 'utf8').trim();
  }
}
