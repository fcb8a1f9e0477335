import { MAX_LIST_ROWS, UserError } from '@banksman/domain';
import { type Cell, type Table, tablesIn } from './tables.ts';

/** What each column may be headed, without spaces or punctuation. The earlier is preferred. */
const HEADINGS = {
  name: 'name cameraname nickname devicename channelname camera title label location description',
  url: 'url rtspurl mainurl mainstream mainstreamurl streamurl rtsp rtspaddress stream',
  subUrl: 'suburl substream substreamurl subrtspurl',
  address: 'ip ipaddress ipv4address ipv4 host hostname cameraip deviceip ipdomain address',
  port: 'rtspport port portno serverport deviceport',
  channel: 'channel channelno channelnumber channelid ch',
  make: 'make brand manufacturer vendor',
  user: 'user username login account',
  password: 'password passwd pass pwd',
  site: 'site sitename',
  timeZone: 'timezone',
};
export type Column = keyof typeof HEADINGS;
const MAX_TITLE_ROWS = 50;

export interface ListRow {
  /** As a spreadsheet numbers it. */
  number: number;
  /** Only those that hold something, as they were written. */
  cells: Partial<Record<Column, Cell>>;
  /** Why its cells cannot be trusted to be in their columns. */
  fault: string | undefined;
}

function headingOf({ text }: Cell): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

function columnsIn(row: Cell[]): Map<Column, number> {
  const headings = row.map(headingOf);
  const places = (Object.keys(HEADINGS) as Column[]).flatMap((column): [Column, number][] => {
    const heading = HEADINGS[column].split(' ').find((one) => headings.includes(one));
    return heading ? [[column, headings.indexOf(heading)]] : [];
  });
  return new Map(places);
}

function headerOf(table: Table) {
  const candidates = table.rows.slice(0, MAX_TITLE_ROWS).map((row, index) => {
    return { table, index, columns: columnsIn(row) };
  });
  const usable = candidates.filter(({ columns }) => columns.has('url') || columns.has('address'));
  return usable.sort((a, b) => b.columns.size - a.columns.size)[0] ?? [];
}

function rowsUnder({ rows, brokenRow }: Table, index: number, columns: Map<Column, number>) {
  const headings = rows[index]?.map(headingOf) ?? [];
  const twice = [...columns.values()].find((at) => headings.lastIndexOf(headings[at] ?? '') !== at);
  if (twice !== undefined) {
    throw new UserError(
      `Two columns are headed "${rows[index]?.[twice]?.text.trim()}". Rename one.`,
    );
  }
  return rows.flatMap((row, place): ListRow | [] => {
    const filled = [...columns].filter(([, at]) => row[at]?.text.trim());
    const isHeader = filled.every(([, at]) => row[at] && headingOf(row[at]) === headings[at]);
    if (place <= index || isHeader) {
      return [];
    }
    const faults = [
      place === brokenRow &&
        'A quotation mark in this row is not closed. Later rows may be lost in it.',
      row.slice(headings.length).some(({ text }) => text.trim()) &&
        'It has more cells than the header. Put quotes around any that holds the separator.',
    ];
    const cells = Object.fromEntries(filled.map(([column, at]) => [column, row[at]]));
    return { number: place + 1, cells, fault: faults.find(Boolean) || undefined };
  });
}

/** The rows of a camera list, in CSV or XLSX, under whatever title it has. */
export async function readList(bytes: Buffer): Promise<ListRow[]> {
  const headers = (await tablesIn(bytes)).flatMap(headerOf);
  const [best, second] = headers.sort((a, b) => b.columns.size - a.columns.size);
  if (!best) {
    throw new UserError(
      'No header row was found. Head the columns name, address, make, user and password; or name and url.',
    );
  }
  const rows = rowsUnder(best.table, best.index, best.columns);
  const isRival = second && second.columns.size > 1 && best.table.isSheet;
  if (isRival && rowsUnder(second.table, second.index, second.columns).length > 0) {
    throw new UserError(
      'More than one sheet lists cameras. Put them on one, or import each alone.',
    );
  }
  if (rows.length === 0 || rows.length > MAX_LIST_ROWS) {
    throw new UserError(`The list has ${rows.length} cameras. It can have 1 to ${MAX_LIST_ROWS}.`);
  }
  return rows;
}
