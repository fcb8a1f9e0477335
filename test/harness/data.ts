import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';

const folder =
  process.env.BANKSMAN_TEST_DATA ?? resolve(import.meta.dirname, '../../../shared/data');

export const hasData = existsSync(folder);

if (!hasData) {
  console.warn(`Skipping the tests on real pictures and videos: ${folder} is absent.`);
}

/** The rows of one of the tables in `labels/`, without its header. */
export function readLabels(name) {
  const table = readFileSync(resolve(import.meta.dirname, `../labels/${name}.csv`), 'utf8');
  return table
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(','));
}

export function data(path) {
  return resolve(folder, path);
}
