import { MAX_LIST_MEGABYTES, UserError } from '@banksman/domain';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { unzipSync } from 'fflate';
import Papa from 'papaparse';
import readWorkbook from 'read-excel-file/node';

const MAX_UNPACKED_MEGABYTES = 20;
const SEPARATORS = [',', ';', '\t', '|'];

/** `kind` is given where a spreadsheet did not keep the cell as text. */
export interface Cell {
  text: string;
  kind?: 'number' | 'date';
}

export interface Table {
  rows: Cell[][];
  isSheet: boolean;
  /** The index of a row whose quotes are never closed, so that it swallows those after it. */
  brokenRow?: number | undefined;
}

function cellOf(value: unknown): Cell {
  if (value instanceof Date) {
    return { text: value.toISOString().slice(0, 10), kind: 'date' };
  }
  return typeof value === 'number'
    ? { text: String(value), kind: 'number' }
    : { text: String(value ?? '') };
}

async function sheetsOf(bytes: Buffer): Promise<Table[]> {
  let unpacked = 0;
  try {
    const measure = ({ originalSize }: { originalSize: number }) => {
      unpacked += originalSize;
      return false;
    };
    unzipSync(bytes, { filter: measure });
    if (unpacked <= MAX_UNPACKED_MEGABYTES * 1e6) {
      const sheets = await readWorkbook(bytes, { trim: false });
      return sheets.map(({ data }) => ({
        rows: data.map((row) => row.map(cellOf)),
        isSheet: true,
      }));
    }
  } catch {
    throw new UserError('The file cannot be read as a workbook. Save it as XLSX or CSV.');
  }
  throw new UserError(`The workbook unpacks to more than ${MAX_UNPACKED_MEGABYTES} MB.`);
}

/** Each sheet of a workbook, or a text file as each of its possible separators would split it. */
export async function tablesIn(bytes: Buffer): Promise<Table[]> {
  if (bytes.length > MAX_LIST_MEGABYTES * 1e6) {
    throw new UserError(`The file is larger than ${MAX_LIST_MEGABYTES} MB.`);
  }
  const signature = bytes.toString('hex', 0, 4);
  if (signature === '504b0304') {
    return sheetsOf(bytes);
  }
  if (signature === 'd0cf11e0') {
    throw new UserError('The file is an old or locked Excel workbook. Save it as XLSX or CSV.');
  }
  const text = legacyHookDecode(bytes).replace(/\r\n?/g, '\n');
  return SEPARATORS.map((delimiter) => {
    const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: '\n' });
    const rows = data.map((row) => row.map((cell) => ({ text: cell })));
    return { rows, isSheet: false, brokenRow: errors.find(({ type }) => type === 'Quotes')?.row };
  });
}
