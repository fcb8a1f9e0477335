import type { ServiceSettings } from '@banksman/service';
import { openFileStore } from './file-store.ts';
import { openRedisStore, redisPrefix } from './redis.ts';

/** Short-lived bytes that the services share: frames, and whatever is as fleeting as a frame. */
export interface FrameStore {
  /** Keys are made of letters, digits and hyphens. */
  put(key: string, bytes: Uint8Array, seconds: number): Promise<void>;
  get(key: string): Promise<Buffer | undefined>;
  remove(key: string): Promise<void>;
  close(): Promise<void>;
}

export function openFrameStore(settings: ServiceSettings): FrameStore {
  return settings.REDIS_URL
    ? openRedisStore(settings.REDIS_URL, redisPrefix(settings))
    : openFileStore(settings.BANKSMAN_INSTALLATION);
}
