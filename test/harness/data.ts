import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

const folder =
  process.env.BANKSMAN_TEST_DATA ?? resolve(import.meta.dirname, '../../../shared/data');

export const hasData = existsSync(folder);

if (!hasData) {
  console.warn(`Skipping the tests on real pictures and videos: ${folder} is absent.`);
}

export function data(path) {
  return resolve(folder, path);
}
