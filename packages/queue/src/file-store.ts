import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { codeOf, UserError } from '@banksman/domain';
import { repeat } from '@banksman/service';
import type { FrameStore } from './frame-store.ts';

const MEMORY_FOLDER = '/dev/shm';
const SWEEP_SECONDS = 30;

function frameFolder(installation: string): string {
  return join(fs.existsSync(MEMORY_FOLDER) ? MEMORY_FOLDER : tmpdir(), `banksman-${installation}`);
}

export function removeFrameFolder(installation: string): void {
  fs.rmSync(frameFolder(installation), { recursive: true, force: true });
}

/**
 * A key is a memory-backed file whose modification time is its expiry. The calls are synchronous,
 * because on such files they cost less than the thread pool's round trip.
 */
export function openFileStore(installation: string): FrameStore {
  const folder = frameFolder(installation);
  const claim = () => {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (process.getuid && fs.lstatSync(folder).uid !== process.getuid()) {
      throw new UserError(`${folder} belongs to another user. Remove it and start again.`);
    }
  };
  claim();
  const expiry = (key: string) =>
    fs.statSync(join(folder, key), { throwIfNoEntry: false })?.mtimeMs;
  const remove = async (key: string) => fs.rmSync(join(folder, key), { force: true });
  const close = repeat('Could not clear old frames', SWEEP_SECONDS, async () => {
    // systemd empties /dev/shm when its owner logs out.
    claim();
    const longExpired = (key: string) =>
      (expiry(key) ?? Infinity) < Date.now() - SWEEP_SECONDS * 1000;
    await Promise.all(fs.readdirSync(folder).filter(longExpired).map(remove));
  });
  return {
    async put(key, bytes, seconds) {
      const draft = join(folder, `draft-${process.pid}`);
      const expires = Date.now() / 1000 + seconds;
      fs.writeFileSync(draft, bytes);
      fs.utimesSync(draft, expires, expires);
      fs.renameSync(draft, join(folder, key));
    },
    async get(key) {
      try {
        return (expiry(key) ?? 0) > Date.now() ? fs.readFileSync(join(folder, key)) : undefined;
      } catch (error) {
        if (codeOf(error) !== 'ENOENT') {
          throw error;
        }
        return undefined;
      }
    },
    remove,
    close,
  };
}
