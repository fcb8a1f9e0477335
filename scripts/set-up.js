// Runs before anything is installed, so it imports only what Node itself has.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/**
 * Runs a command in the checkout. Its output is shown only if it fails.
 * @param {string} command
 * @param {string[]} words
 */
export function runQuietly(command, words) {
  const env = { ONNXRUNTIME_NODE_INSTALL: 'skip', ...process.env, TURBO_TELEMETRY_DISABLED: '1' };
  const result = spawnSync(command, words, {
    cwd: ROOT,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (result.status !== 0) {
    process.stderr.write(
      result.error ? `${result.error.message}\n` : result.stdout + result.stderr,
    );
    throw new Error(`Set-up failed at: ${command} ${words.join(' ')}`);
  }
}

/**
 * Does a step unless it was done for the file as it now is.
 * @param {string} file What the step depends on.
 * @param {string} stamp Where that is remembered.
 * @param {() => void} step
 */
function whenChanged(file, stamp, step) {
  const hash = createHash('sha256')
    .update(readFileSync(join(ROOT, file)))
    .digest('hex');
  const stampPath = join(ROOT, stamp);
  if (!existsSync(stampPath) || readFileSync(stampPath, 'utf8') !== hash) {
    step();
    writeFileSync(stampPath, hash);
  }
}

export function isBuilt() {
  return existsSync(join(ROOT, 'apps/cli/dist/main.js'));
}

/** Installs the packages if the lockfile has changed, and builds whatever has changed. */
export function build() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major * 100 + minor < 2019) {
    throw new Error(`Banksman needs Node 20.19 or later, and this is ${process.versions.node}.`);
  }
  whenChanged('package-lock.json', 'node_modules/.installed', () => {
    console.error('Installing packages...');
    runQuietly('npm', ['ci', '--include=dev', '--no-audit', '--no-fund', '--no-update-notifier']);
  });
  if (!isBuilt()) {
    console.error('Building...');
  }
  runQuietly(join(ROOT, 'node_modules/.bin/turbo'), ['run', 'build']);
}

/** Installs ffmpeg and Postgres if they are missing. Needs the build. */
export async function installPrograms() {
  const { ensureInstalled } = await import('@banksman/service');
  await ensureInstalled((await import('@banksman/video')).locateFfmpeg);
  if (!process.env.DATABASE_URL) {
    await ensureInstalled((await import('@banksman/db')).locatePostgres);
  }
}

/**
 * Ends the process with one line if the set-up fails.
 * @param {() => unknown} steps
 */
export async function setUp(steps) {
  try {
    await steps();
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exit(1);
  }
}
