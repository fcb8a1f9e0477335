import { join } from 'node:path';
import { ensureInstalled, ensurePython, findProgram, MissingProgram } from '@banksman/service';
import { ROOT, runQuietly } from './set-up.js';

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
  const requirements = ['requirements.txt', 'requirements-test.txt'];
  await ensurePython(
    join(PYTHON_BIN, '..'),
    requirements.map((name) => join(ROOT, 'packages/training', name)),
  );
}
