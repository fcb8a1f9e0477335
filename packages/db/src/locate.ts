import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '@banksman/domain';
import { findProgram, MissingProgram, type Program } from '@banksman/service';

const POSTGRES: Program = {
  name: 'Postgres',
  packages: { 'apt-get': ['postgresql'], dnf: ['postgresql-server'], brew: ['postgresql@17'] },
};

/** Debian and Homebrew keep each major version in a folder of its own, off the PATH. */
const VERSIONED_HOMES = ['/usr/lib/postgresql', '/opt/homebrew/opt', '/usr/local/opt'];

function versionedFolders(wanted: string | undefined): string[] {
  const found = VERSIONED_HOMES.filter(existsSync).flatMap((home) =>
    readdirSync(home).flatMap((name) => {
      const major = /^(?:postgresql@)?(\d+)$/.exec(name)?.[1];
      return major && (!wanted || major === wanted) ? { major, bin: join(home, name, 'bin') } : [];
    }),
  );
  return found.sort((a, b) => Number(b.major) - Number(a.major)).map(({ bin }) => bin);
}

/**
 * The folder that holds `initdb` and `postgres`: that of `POSTGRES_BIN`, else the machine's.
 * `major` is the version that existing data needs.
 */
export function locatePostgres(major?: string): string {
  const named = process.env.POSTGRES_BIN;
  const candidates = named
    ? [join(named, 'postgres'), named]
    : [...versionedFolders(major).map((bin) => join(bin, 'postgres')), 'postgres'];
  const program = findProgram(...candidates);
  const folder = program && dirname(realpathSync(program));
  if (folder && findProgram(join(folder, 'initdb'))) {
    return folder;
  }
  throw named
    ? new UserError(
        `POSTGRES_BIN is ${named}, which does not hold Postgres. Correct it or unset it.`,
      )
    : new MissingProgram(POSTGRES);
}
