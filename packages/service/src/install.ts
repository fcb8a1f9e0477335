import { spawnSync } from 'node:child_process';
import { createInterface } from 'node:readline/promises';
import { installCommands, MissingProgram } from './programs.ts';

/** Asks on the terminal. With no terminal, the answer is yes. */
export async function isAgreed(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) {
    return true;
  }
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [Y/n] `).finally(() => terminal.close());
  return !/^n/i.test(answer.trim());
}

/**
 * Calls `locate`, and if it misses a program, installs the system's package: saying so first, and
 * asking when there is a terminal. If that is not possible, the error gives the command to run.
 */
export async function ensureInstalled(locate: () => unknown): Promise<void> {
  try {
    await locate();
  } catch (error) {
    const commands = error instanceof MissingProgram && installCommands(error.program);
    if (!commands) {
      throw error;
    }
    console.error(
      `${error.program.name} is missing, and will be installed with this system's package manager.`,
    );
    if (!(await isAgreed('Go on?'))) {
      throw error;
    }
    for (const [command, ...words] of commands) {
      const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
      spawnSync(command, words, { env, stdio: ['inherit', 'ignore', 'inherit'] });
    }
    await locate();
  }
}
