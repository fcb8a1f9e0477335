import { existsSync } from 'node:fs';
import { type Database, Installation } from '@banksman/db';
import { DataFolder, readSettings } from '@banksman/service';

/** Opens an installation's database for a command, whether or not Banksman is running. */
export async function withDatabase<Result>(
  dataDir: string | undefined,
  use: (sql: Database, folder: DataFolder) => Promise<Result>,
): Promise<Result> {
  const settings = readSettings({ BANKSMAN_DATA_DIR: dataDir });
  if (!existsSync(settings.BANKSMAN_DATA_DIR)) {
    console.error(`Using a new, empty data folder: ${settings.BANKSMAN_DATA_DIR}`);
  }
  const folder = new DataFolder(settings.BANKSMAN_DATA_DIR);
  const installation = await Installation.open(folder, settings.DATABASE_URL);
  return use(installation.sql, folder).finally(() => installation.close());
}
