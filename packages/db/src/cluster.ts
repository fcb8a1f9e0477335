import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@banksman/domain';
import { type DataFolder, pause } from '@banksman/service';
import getPort from 'get-port';
import { connect, disconnect, isReachable } from './connection.ts';
import { locatePostgres } from './locate.ts';

const HOST = '127.0.0.1';
const USER = 'banksman';
/** Recovery after a power cut can take this long on a slow disk. */
const START_SECONDS = 120;
const STOP_SECONDS = 20;
const LOG_LIMIT_BYTES = 1024 * 1024;

/** Postgres refuses to run as root. */
function unprivileged(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) {
    return undefined;
  }
  const id = (flag: string, user: string) =>
    Number(execFileSync('id', [flag, user], { stdio: 'pipe' }));
  try {
    return { uid: id('-u', 'postgres'), gid: id('-g', 'postgres') };
  } catch {
    return { uid: id('-u', 'nobody'), gid: id('-g', 'nobody') };
  }
}

/** The private Postgres in a data folder: on loopback, behind a random password. */
export class Cluster {
  readonly #folder: string;
  readonly #log: string;
  readonly #password: string;
  readonly #owner = unprivileged();
  #port: number | undefined;

  constructor(folder: DataFolder) {
    this.#folder = folder.postgres;
    this.#log = join(folder.path, 'postgres.log');
    this.#password = folder.secret('postgres.key');
  }

  get url(): string {
    return this.#urlOn(this.#port);
  }

  /** Starts Postgres unless it runs already. Once started, it keeps its port across restarts. */
  async ensureRunning(): Promise<void> {
    if (await this.#answers()) {
      return;
    }
    const programs = locatePostgres(this.#read('data/PG_VERSION')?.[0]);
    if (!fs.existsSync(join(this.#folder, 'data'))) {
      await this.#create(programs);
    }
    this.#port ??= await getPort({ host: HOST });
    const server = this.#spawn(join(programs, 'postgres'), (root) => [
      ...['-D', join(root, 'data'), '-h', HOST, '-p', String(this.#port), '-k', ''],
      ...['-c', 'max_connections=200', '-c', 'log_checkpoints=off', '-c', 'jit=off'],
      ...['-c', 'log_min_error_statement=panic'],
    ]);
    server.unref();
    const deadline = Date.now() + START_SECONDS * 1000;
    while (!(await this.#answers())) {
      // Ours also exits when another process has just started one, which will soon answer.
      const failed = server.exitCode !== null && !this.#complaint().includes('already exists');
      if (failed || Date.now() > deadline) {
        throw new UserError(`Postgres did not start: ${this.#complaint()} (see ${this.#log})`);
      }
      await pause(0.05);
    }
  }

  /** Stops Postgres. Call it only while Postgres answers, which proves that the pid is its own. */
  async stop(): Promise<void> {
    const pid = this.#read('data/postmaster.pid')?.[0];
    process.kill(Number(pid), 'SIGINT');
    const deadline = Date.now() + STOP_SECONDS * 1000;
    while (this.#read('data/postmaster.pid')?.[0] === pid && Date.now() < deadline) {
      await pause(0.05);
    }
  }

  #urlOn(port: number | undefined): string {
    return `postgres://${USER}:${this.#password}@${HOST}:${port}/postgres`;
  }

  #read(name: string): string[] | undefined {
    try {
      return fs.readFileSync(join(this.#folder, name), 'utf8').split('\n');
    } catch {
      return undefined;
    }
  }

  async #answers(): Promise<boolean> {
    const port = Number(this.#read('data/postmaster.pid')?.[3]);
    if (!port) {
      return false;
    }
    const sql = connect(this.#urlOn(port), 1);
    const answers = await isReachable(sql);
    await disconnect(sql);
    if (answers) {
      this.#port = port;
    }
    return answers;
  }

  /** Builds the cluster beside its place, so that a half-built one is never opened. */
  async #create(programs: string): Promise<void> {
    fs.mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    const draft = `draft-${process.pid}`;
    const passwordFile = join(this.#folder, `${draft}.key`);
    fs.writeFileSync(passwordFile, this.#password, { mode: 0o600 });
    try {
      if (this.#owner) {
        fs.chownSync(this.#folder, this.#owner.uid, this.#owner.gid);
        fs.chownSync(passwordFile, this.#owner.uid, this.#owner.gid);
      }
      const initdb = this.#spawn(join(programs, 'initdb'), (root) => [
        ...['-D', join(root, draft), '-U', USER, '--pwfile', join(root, `${draft}.key`)],
        ...['--auth', 'scram-sha-256', '--encoding', 'UTF8', '--locale', 'C'],
      ]);
      const [code] = await once(initdb, 'exit');
      if (code !== 0) {
        throw new UserError(`Could not create the database: ${this.#complaint()}`);
      }
      if (!fs.existsSync(join(this.#folder, 'data'))) {
        fs.renameSync(join(this.#folder, draft), join(this.#folder, 'data'));
      }
    } finally {
      fs.rmSync(passwordFile);
      fs.rmSync(join(this.#folder, draft), { recursive: true, force: true });
    }
  }

  /**
   * Under another user, Postgres could not reach a folder below a private one such as /root. It is
   * handed its own folder open instead, so no permission above it needs loosening.
   */
  #spawn(program: string, argumentsFor: (root: string) => string[]): ChildProcess {
    const size = fs.statSync(this.#log, { throwIfNoEntry: false })?.size ?? 0;
    const log = fs.openSync(this.#log, size > LOG_LIMIT_BYTES ? 'w' : 'a', 0o600);
    const folder = fs.openSync(this.#folder, 'r');
    const root = this.#owner && process.platform === 'linux' ? '/proc/self/fd/3' : this.#folder;
    try {
      return spawn(program, argumentsFor(root), {
        ...this.#owner,
        cwd: '/',
        env: { PATH: process.env.PATH, LC_ALL: 'C' },
        detached: true,
        stdio: ['ignore', log, log, folder],
      });
    } finally {
      fs.closeSync(log);
      fs.closeSync(folder);
    }
  }

  #complaint(): string {
    const lines = fs.readFileSync(this.#log, 'utf8').trim().split('\n');
    const line = lines.findLast((text) => /FATAL|PANIC|error:/.test(text)) ?? lines.at(-1) ?? '';
    return line.replace(/^.*(FATAL|PANIC|error): */, '');
  }
}
