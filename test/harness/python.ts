import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';

/** The environment that `npm test` sets up. */
export const PYTHON = resolve(import.meta.dirname, '../../.tools/python/bin/python');

export function python(program, input = '') {
  const cwd = resolve(import.meta.dirname, '../../packages/training');
  return execFileSync(PYTHON, ['-W', 'ignore', '-c', program], { cwd, input, encoding: 'utf8' });
}
