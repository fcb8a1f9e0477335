import { createApiToken } from '@banksman/db';
import type { Role } from '@banksman/domain';
import { withDatabase } from './database.ts';

interface Options {
  role: Role;
  name: string;
  dataDir?: string;
}

export async function createToken({ role, name, dataDir }: Options): Promise<void> {
  console.log(await withDatabase(dataDir, (sql) => createApiToken(sql, name, role)));
}
