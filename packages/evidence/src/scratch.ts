import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { DataFolder, ServiceName } from '@banksman/service';
import { checkRoom, placeFor } from './media.ts';

/** One service's unfinished videos. Whatever a crash leaves here is gone at its next start. */
export class Scratch {
  readonly #folder: string;
  readonly #media: string;

  constructor({ scratch, media }: DataFolder, service: ServiceName) {
    this.#folder = join(scratch, service);
    this.#media = media;
    this.close();
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
  }

  /** Has a video written here, and returns its full path. */
  async make(write: (file: string) => Promise<void>): Promise<string> {
    await checkRoom(this.#folder);
    const file = join(this.#folder, `${randomUUID()}.mp4`);
    await write(file);
    return file;
  }

  /** Has a video written, and moves it to a path within the media folder. */
  async keep(path: string, write: (file: string) => Promise<void>): Promise<void> {
    const file = await this.make(write);
    try {
      await rename(file, await placeFor(this.#media, path));
    } finally {
      await rm(file, { force: true });
    }
  }

  close(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
