import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { expect } from 'vitest';

export const BIN = resolve(import.meta.dirname, '../../scripts/banksman.js');

/** No test may touch a database or Redis that the developer's shell names. */
export const ENVIRONMENT = { ...process.env, DATABASE_URL: '', REDIS_URL: '', BANKSMAN_HOST: '' };

export function banksman(words, env = {}) {
  return new Promise((done) => {
    const options = { env: { ...ENVIRONMENT, ...env }, maxBuffer: 2 ** 26 };
    execFile(process.execPath, [BIN, ...words], options, (error, stdout, stderr) =>
      done({ code: error ? error.code : 0, stdout, stderr }),
    );
  });
}

export async function jsonOf(...words) {
  const { code, stdout, stderr } = await banksman([...words, '--json']);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** The command fails, prints no result, and names the cause in one line. */
export async function expectRefusal(words, cause, env = {}) {
  const { code, stdout, stderr } = await banksman(words, env);
  expect(stderr).toMatch(cause);
  expect(stderr.trimEnd().split('\n')).toHaveLength(1);
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
}
