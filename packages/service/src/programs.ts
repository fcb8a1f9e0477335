import { UserError } from '@banksman/domain';
import which from 'which';

export type PackageManager = 'apt-get' | 'dnf' | 'brew';

/** A program that Banksman runs, and the system packages that provide it. */
export interface Program {
  name: string;
  packages: Record<PackageManager, string[]>;
}

export class MissingProgram extends UserError {
  readonly program: Program;

  constructor(program: Program) {
    const commands = installCommands(program);
    const advice = commands
      ? `Install it with: ${commands.map((words) => words.join(' ')).join(' && ')}`
      : "Install it with your system's package manager.";
    super(`${program.name} is not installed. ${advice}`);
    this.program = program;
  }
}

/** The full path of the first of these names or paths that can be run. */
export function findProgram(...candidates: string[]): string | undefined {
  return candidates
    .map((name) => which.sync(name, { nothrow: true }))
    .find((path) => path !== null);
}

/** The commands that install a program on this machine, if its package manager is known. */
export function installCommands({ packages }: Program): [string, ...string[]][] | undefined {
  const asRoot = (...words: [string, ...string[]]): [string, ...string[]] =>
    process.getuid?.() === 0 ? words : ['sudo', ...words];
  if (findProgram('apt-get')) {
    return [
      asRoot('apt-get', 'update'),
      asRoot('apt-get', 'install', '-y', '--no-install-recommends', ...packages['apt-get']),
    ];
  }
  if (findProgram('dnf')) {
    return [asRoot('dnf', 'install', '-y', ...packages.dnf)];
  }
  return findProgram('brew') ? [['brew', 'install', ...packages.brew]] : undefined;
}
