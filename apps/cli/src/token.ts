import { existsSync } from 'node:fs';
import { createApiToken, Installation } from '@banksman/db';
import type { Role } from '@banksman/domain';
import { DataFolder, readSettings } from '@banksman/service';

interface Options {
  role: Role;
  name: string;
  dataDir?: string;
}

/** Works whether or not Banksman is running. */
export async function createToken({ role, name, dataDir }: Options): Promise<void> {
  const settings = readSettings({ BANKSMAN_DATA_DIR: dataDir });
  if (!existsSync(settings.BANKSMAN_DATA_DIR)) {
    console.error(`The token will be for a new, empty data folder: ${settings.BANKSMAN_DATA_DIR}`);
  }
  const folder = new DataFolder(settings.BANKSMAN_DATA_DIR);
  const installation = await Installation.open(folder, settings.DATABASE_URL);
  try {
    console.log(await createApiToken(installation.sql, name, role));
  } finally {
    await installation.close();
  }
}
