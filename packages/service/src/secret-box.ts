import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { UserError } from '@banksman/domain';
import type { DataFolder } from './data-folder.ts';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Encrypts camera URLs with a key that is kept outside the database. */
export class SecretBox {
  readonly #key: Buffer;

  constructor(folder: DataFolder) {
    this.#key = Buffer.from(folder.secret('cameras.key'), 'hex');
  }

  seal(text: string): Buffer {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#key, nonce);
    return Buffer.concat([nonce, cipher.update(text, 'utf8'), cipher.final(), cipher.getAuthTag()]);
  }

  open(sealed: Buffer): string {
    try {
      const decipher = createDecipheriv(CIPHER, this.#key, sealed.subarray(0, NONCE_BYTES));
      decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
      const body = decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES));
      return Buffer.concat([body, decipher.final()]).toString();
    } catch {
      throw new UserError(
        'Its URL was stored with another key. Restore cameras.key in the data folder, or edit the camera and give its password.',
      );
    }
  }
}
