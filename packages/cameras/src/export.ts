import { type Database, listSites, registeredCameras } from '@banksman/db';
import Papa from 'papaparse';
import writeWorkbook from 'write-excel-file/node';

const WIDTHS = { name: 28, site: 20, 'time zone': 20, url: 60, 'sub url': 60, password: 20 };

/** A list that can be imported again. Its password column is empty, to be filled in if need be. */
export async function exportCameras(sql: Database, format: 'csv' | 'xlsx'): Promise<Buffer> {
  const sites = new Map((await listSites(sql)).map((site) => [site.id, site]));
  const rows = (await registeredCameras(sql)).map(({ name, siteId, url, subUrl }) => {
    const site = sites.get(siteId);
    return [name, site?.name ?? '', site?.timeZone ?? '', url, subUrl ?? '', ''];
  });
  const table = [Object.keys(WIDTHS), ...rows];
  if (format === 'csv') {
    // The byte order mark tells Excel that it is UTF-8.
    return Buffer.from(`\uFEFF${Papa.unparse(table, { escapeFormulae: true })}\r\n`);
  }
  const cells = table.map((row) => row.map((value) => ({ value, type: String, format: '@' })));
  const columns = Object.values(WIDTHS).map((width) => ({ width }));
  return writeWorkbook(cells, { columns, sheet: 'Cameras', stickyRowsCount: 1 }).toBuffer();
}
