import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

/** A folder that lasts as long as the test file or suite. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'banksman-test-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
