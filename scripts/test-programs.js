import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ensureInstalled, findProgram, MissingProgram } from '@banksman/service';
import { ROOT, runQuietly, whenChanged } from './set-up.js';

export const PYTHON_BIN = join(ROOT, '.tools/python/bin');

/**
 * @param {import('@banksman/service').Program} program
 * @param {string[]} names
 */
function locate(program, ...names) {
  const path = findProgram(...names);
  if (!path) {
    throw new MissingProgram(program);
  }
  return path;
}

export function locateChromium() {
  const packages = { 'apt-get': ['chromium'], dnf: ['chromium'], brew: ['chromium'] };
  return locate(
    { name: 'Chromium', packages },
    process.env.CHROMIUM_BIN ?? 'chromium',
    'chromium-browser',
    'google-chrome',
  );
}

function locateRedis() {
  const packages = { 'apt-get': ['redis-server'], dnf: ['redis'], brew: ['redis'] };
  return locate({ name: 'Redis', packages }, 'redis-server');
}

/** Debian's Python lacks venv until a second package is installed, so making one is the check. */
function makePythonEnvironment() {
  try {
    runQuietly('python3', ['-m', 'venv', join(PYTHON_BIN, '..')]);
  } catch {
    const packages = { 'apt-get': ['python3-venv'], dnf: ['python3'], brew: ['python'] };
    throw new MissingProgram({ name: 'Python with venv', packages });
  }
}

/** No system package holds mediamtx. Without it, the tests that need it say that they skip. */
function installMediamtx() {
  const prefix = join(ROOT, '.tools/mediamtx');
  const conda = findProgram('micromamba', 'mamba', 'conda');
  if (findProgram(join(prefix, 'bin/mediamtx'), 'mediamtx')) {
    return;
  }
  if (conda) {
    console.error('Installing mediamtx...');
    runQuietly(conda, [
      'create',
      '--yes',
      '--prefix',
      prefix,
      '--override-channels',
      '-c',
      'conda-forge',
      'mediamtx=1.17',
    ]);
  } else if (process.env.CI) {
    throw new Error('The tests need mediamtx. Install it, or micromamba to fetch it with.');
  }
}

/** Installs what the tests need beyond what the product does. */
export async function installTestPrograms() {
  await ensureInstalled(locateChromium);
  await ensureInstalled(locateRedis);
  installMediamtx();
  if (!existsSync(join(PYTHON_BIN, 'pip'))) {
    await ensureInstalled(makePythonEnvironment);
  }
  whenChanged('packages/training/pyproject.toml', '.tools/python/.installed', () => {
    console.error('Installing the Python packages for training...');
    runQuietly(join(PYTHON_BIN, 'pip'), ['install', '--editable', 'packages/training[test]']);
  });
}
