import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';

/** 32 MiB and about a quarter of a second for each guess. */
const COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 64 * 1024 ** 2 };
const KEY_BYTES = 32;

function derive(password: string, salt: string): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    scrypt(password.normalize('NFKC'), salt, KEY_BYTES, COST, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('hex');
  return `scrypt:${salt}:${(await derive(password, salt)).toString('hex')}`;
}

/** Takes as long without a hash as with one, so that timing does not reveal who has an account. */
export async function checkPassword(password: string, hash = ''): Promise<boolean> {
  const [, salt = '', key] = hash.split(':');
  const derived = await derive(password, salt);
  return key !== undefined && timingSafeEqual(derived, Buffer.from(key, 'hex'));
}
