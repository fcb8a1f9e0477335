import { messageOf, UserError } from '@banksman/domain';
import { logFailure, type ServiceSettings } from '@banksman/service';
import { Redis } from 'ioredis';
import type { FrameStore } from './frame-store.ts';

/** Keeps installations that share one Redis apart. */
export function redisPrefix(settings: ServiceSettings): string {
  return `banksman:${settings.BANKSMAN_INSTALLATION}`;
}

/** Fails at once, and says why, if Redis cannot be used. */
export async function checkRedis(url: string): Promise<void> {
  const redis = new Redis(url, { lazyConnect: true, retryStrategy: () => null });
  let cause: unknown;
  redis.on('error', (error) => {
    cause ??= error;
  });
  try {
    await redis.connect();
    await redis.ping();
  } catch (error) {
    throw new UserError(`Cannot use the Redis of REDIS_URL: ${messageOf(cause ?? error)}`);
  } finally {
    redis.disconnect();
  }
}

export function openRedisStore(url: string, prefix: string): FrameStore {
  const redis = new Redis(url, {
    keyPrefix: `${prefix}:store:`,
    commandTimeout: 3000,
    maxRetriesPerRequest: 1,
  });
  redis.on('error', logFailure('Redis does not answer'));
  return {
    async put(key, bytes, seconds) {
      const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
      await redis.set(key, buffer, 'PX', Math.ceil(seconds * 1000));
    },
    get: async (key) => (await redis.getBuffer(key)) ?? undefined,
    async remove(key) {
      await redis.unlink(key);
    },
    close: async () => redis.disconnect(),
  };
}
