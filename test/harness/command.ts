import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { expect } from 'vitest';
import { PYTHON } from './python.ts';

export const BIN = resolve(import.meta.dirname, '../../scripts/banksman.js');

/** No test may touch a database or Redis that the developer's shell names, or their own models. */
export const ENVIRONMENT = {
  ...process.env,
  DATABASE_URL: '',
  REDIS_URL: '',
  BANKSMAN_HOST: '',
  BANKSMAN_DISCOVERY: '127.0.0.1:1',
  BANKSMAN_DATA_DIR: resolve(import.meta.dirname, '../../.tools/no-data'),
  BANKSMAN_PYTHON: PYTHON,
};

export function banksman(words, env = {}, input = '') {
  return new Promise((done) => {
    const options = { env: { ...ENVIRONMENT, ...env }, maxBuffer: 2 ** 26 };
    execFile(process.execPath, [BIN, ...words], options, (error, stdout, stderr) =>
      done({ code: error ? error.code : 0, stdout, stderr }),
    ).stdin.end(input);
  });
}

export async function outputOf(...words) {
  const { code, stdout, stderr } = await banksman(words);
  expect(code, stderr).toBe(0);
  return stdout;
}

export async function jsonOf(...words) {
  return JSON.parse(await outputOf(...words, '--json'));
}

/** The command fails, prints no result, and names the cause in one line. */
export async function expectRefusal(words, cause, env = {}) {
  const { code, stdout, stderr } = await banksman(words, env);
  expect(stderr).toMatch(cause);
  expect(stderr.trimEnd().split('\n')).toHaveLength(1);
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
}
