import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build, installPrograms, ROOT, setUp } from './set-up.js';

await setUp(async () => {
  build();
  await installPrograms();
  await (await import('./test-programs.js')).installTestPrograms();
});

const { PYTHON_BIN } = await import('./test-programs.js');
const TRAINING = join(ROOT, 'packages/training');
const REPORT = join(ROOT, '.tools/junit.xml');
const totals = { passed: 0, failed: 0, skipped: 0 };

/**
 * Runs a check, and adds the tests of its report to the totals. A check that fails with no failed
 * test to show for it counts as one failure.
 * @param {string} folder
 * @param {string} command
 * @param {string[]} words
 */
function check(folder, command, ...words) {
  console.log(`\n> ${command} ${words.join(' ')}`);
  rmSync(REPORT, { force: true });
  const env = {
    ...process.env,
    PATH: [PYTHON_BIN, join(ROOT, 'node_modules/.bin'), process.env.PATH].join(':'),
  };
  const { status } = spawnSync(command, words, { cwd: folder, env, stdio: 'inherit' });
  const cases = existsSync(REPORT) ? readFileSync(REPORT, 'utf8').split('<testcase ').slice(1) : [];
  const failed = cases.filter((text) => /<(failure|error)/.test(text)).length;
  const skipped = cases.filter((text) => text.includes('<skipped')).length;
  totals.passed += cases.length - failed - skipped;
  totals.failed += failed || Number(status !== 0);
  totals.skipped += skipped;
}

// The build has type-checked every package but the dashboard.
check(ROOT, 'biome', 'check', '--error-on-warnings');
check(ROOT, 'tsc', '--project', 'apps/dashboard');
check(ROOT, 'tsc', '--project', 'scripts');
check(TRAINING, 'ruff', 'check');
check(TRAINING, 'ruff', 'format', '--check');
check(TRAINING, 'mypy');
check(TRAINING, 'pytest', '--quiet', `--junit-xml=${REPORT}`);
check(
  ROOT,
  'vitest',
  'run',
  ...['unit', 'product', 'patient', 'offline'].map((name) => `--project=${name}`),
  '--reporter=default',
  '--reporter=junit',
  `--outputFile=${REPORT}`,
);

console.log(totals.skipped > 0 ? `\n${totals.skipped} skipped` : '');
console.log(`${totals.passed} passed, ${totals.failed} failed`);
process.exitCode = Number(totals.failed > 0);
