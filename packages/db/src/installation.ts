import { messageOf, UserError } from '@banksman/domain';
import type { DataFolder } from '@banksman/service';
import { Cluster } from './cluster.ts';
import { connect, type Database, disconnect } from './connection.ts';
import { migrate } from './migrate.ts';

/** An open and migrated database: that of `DATABASE_URL`, or else the data folder's own. */
export class Installation {
  readonly url: string;
  /** A single connection, which holds the claim. */
  readonly sql: Database;
  readonly #cluster: Cluster | undefined;

  private constructor(url: string, cluster?: Cluster) {
    this.url = url;
    this.sql = connect(url, 1);
    this.#cluster = cluster;
  }

  static async open(folder: DataFolder, url: string | undefined): Promise<Installation> {
    const installation = url ? new Installation(url) : await Installation.#openPrivate(folder);
    try {
      await migrate(installation.sql);
      return installation;
    } catch (error) {
      await installation.close();
      const what = url ? 'the Postgres of DATABASE_URL' : 'the database';
      throw error instanceof UserError
        ? error
        : new UserError(`Cannot use ${what}: ${messageOf(error)}`);
    }
  }

  static async #openPrivate(folder: DataFolder): Promise<Installation> {
    const cluster = new Cluster(folder);
    await cluster.ensureRunning();
    return new Installation(cluster.url, cluster);
  }

  async id(): Promise<string> {
    const [row] = await this.sql`SELECT id FROM installation`;
    return row?.id;
  }

  /** Becomes the one process that runs this installation. False if another is. */
  async claim(): Promise<boolean> {
    const [row] = await this.sql`SELECT pg_try_advisory_lock(hashtext('banksman start')) AS won`;
    return row?.won;
  }

  /** Starts the private Postgres again if it has died, and renews the claim that died with it. */
  async keepRunning(): Promise<void> {
    await this.claim().catch(async (error) => {
      await this.#cluster?.ensureRunning();
      throw error;
    });
  }

  /** Also stops the private Postgres, unless another process runs the installation. */
  async close(): Promise<void> {
    const isOurs = this.#cluster && (await this.claim().catch(() => false));
    await disconnect(this.sql);
    if (isOurs) {
      await this.#cluster?.stop();
    }
  }
}
