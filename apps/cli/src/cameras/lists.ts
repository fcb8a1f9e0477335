import { writeFile } from 'node:fs/promises';
import { discoverCameras, exportCameras, importCameras } from '@banksman/cameras';
import { importSummary, MAX_LIST_MEGABYTES, type Make, UserError } from '@banksman/domain';
import { readSettings, SecretBox } from '@banksman/service';
import { withDatabase } from '../database.ts';
import { checkOutput, readBytes } from '../user-files.ts';
import { type Output, show } from './output.ts';
import { siteIdOf } from './sites.ts';

export async function discover(options: Output): Promise<void> {
  const { BANKSMAN_DISCOVERY } = readSettings();
  const devices = await withDatabase(options.dataDir, (sql) =>
    discoverCameras(sql, BANKSMAN_DISCOVERY),
  );
  show(options, devices, ['Address', 'Name', 'Added'], ({ address, name, registered }) => [
    address,
    name,
    registered ? 'yes' : 'no',
  ]);
}

type ImportOptions = Output & { preview?: boolean; make?: Make; site?: string };

export async function importList(file: string, options: ImportOptions): Promise<void> {
  const { preview = false, make, site } = options;
  const bytes = await readBytes(file, 'a camera list', MAX_LIST_MEGABYTES);
  const rows = await withDatabase(options.dataDir, async (sql, folder) =>
    importCameras(sql, new SecretBox(folder), bytes, {
      preview,
      make,
      siteId: await siteIdOf(sql, site),
    }),
  );
  show(options, rows, ['Row', 'Camera', 'Site', 'Outcome', 'URL', 'Message'], (row) => [
    row.row,
    row.name,
    row.site ?? '',
    row.outcome,
    row.url ?? '',
    row.message ?? '',
  ]);
  const failed = rows.find(({ outcome }) => outcome === 'error');
  const summary = importSummary(rows, preview);
  if (failed) {
    throw new UserError(`${summary}. Row ${failed.row}: ${failed.message}`);
  }
  console.error(`${summary}.`);
}

export async function exportList(file: string | undefined, { dataDir }: Output): Promise<void> {
  if (file && !/\.(csv|xlsx)$/i.test(file)) {
    throw new UserError('The name must end in .csv or .xlsx.');
  }
  if (file) {
    await checkOutput(file, []);
  }
  const format = /\.xlsx$/i.test(file ?? '') ? 'xlsx' : 'csv';
  const bytes = await withDatabase(dataDir, (sql) => exportCameras(sql, format));
  await (file ? writeFile(file, bytes) : process.stdout.write(bytes));
}
