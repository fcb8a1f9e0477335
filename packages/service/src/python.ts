import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@banksman/domain';
import { ensureInstalled } from './install.ts';
import { findProgram, MissingProgram } from './programs.ts';

const PYTHON = {
  name: 'Python 3.11 or later, with venv,',
  packages: { 'apt-get': ['python3-venv'], dnf: ['python3.11'], brew: ['python'] },
};
const NAMES = ['python3', 'python3.14', 'python3.13', 'python3.12', 'python3.11'];

/** Debian's Python lacks venv until a second package is installed, so making one is the check. */
function makeEnvironment(folder: string): void {
  const makes = (python: string | undefined) =>
    python &&
    spawnSync(python, ['-c', 'import sys; sys.exit(sys.version_info < (3, 11))']).status === 0 &&
    spawnSync(python, ['-m', 'venv', '--clear', folder]).status === 0;
  if (!NAMES.some((name) => makes(findProgram(name)))) {
    throw new MissingProgram(PYTHON);
  }
}

/** Keeps a Python environment in step with some requirements files, and returns its interpreter. */
export async function ensurePython(folder: string, requirements: string[]): Promise<string> {
  const python = join(folder, 'bin/python');
  if (!existsSync(python) || !existsSync(join(folder, 'bin/pip'))) {
    await ensureInstalled(() => makeEnvironment(folder));
  }
  const stamp = join(folder, '.installed');
  const wanted = requirements.map((file) => readFileSync(file, 'utf8')).join('');
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) {
    console.error(`Installing PyTorch in ${folder}. This takes some minutes, once...`);
    const files = requirements.flatMap((file) => ['--requirement', file]);
    const words = ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', ...files];
    const { status, stderr } = spawnSync(python, words, { encoding: 'utf8', maxBuffer: 2 ** 26 });
    if (status !== 0) {
      const cause = stderr.split('\n').findLast((line) => line.startsWith('ERROR')) ?? 'pip failed';
      throw new UserError(`Could not install the Python packages for training: ${cause}`);
    }
    writeFileSync(stamp, wanted);
  }
  return python;
}
