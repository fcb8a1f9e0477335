import {
  checkedInput,
  MAKES,
  type Make,
  nameSchema,
  type Source,
  sourceSchema,
  timeZoneSchema,
  UserError,
} from '@banksman/domain';
import type { z } from 'zod';
import { parseAddress } from './address.ts';
import type { Column, ListRow } from './list.ts';

const OTHER_NAMES: Record<string, Make> = {
  hik: 'hikvision',
  hiwatch: 'hikvision',
  hilook: 'hikvision',
  unv: 'uniview',
  wisenet: 'hanwha',
  samsung: 'hanwha',
};

const entrySchema = sourceSchema.extend({
  name: nameSchema('camera').optional(),
  site: nameSchema('site').optional(),
  timeZone: timeZoneSchema.optional(),
});

/** One row of a list, understood. */
export interface Entry extends Pick<z.infer<typeof entrySchema>, 'name' | 'site' | 'timeZone'> {
  source: Source;
  notes: string[];
}

/** Without what keeps a spreadsheet from taking it for a number or a formula. */
export function textIn({ cells }: ListRow, column: Column): string | undefined {
  const text = cells[column]?.text.trim().replace(/^="(.*)"$/, '$1');
  if (['password', 'url', 'subUrl'].includes(column)) {
    return text;
  }
  // An input method for Chinese or Japanese types full-width letters and digits.
  const form = column === 'name' || column === 'site' ? 'NFC' : 'NFKC';
  return text?.replace(/^'(?=[=+\-@])/, '').normalize(form);
}

function makeOf(text: string): Make {
  const words = text.toLowerCase().split(/[^a-z]+/);
  const make =
    MAKES.find((one) => words.join('').startsWith(one)) ??
    Object.entries(OTHER_NAMES).find(([name]) => words.includes(name))?.[1];
  if (!make) {
    throw new UserError(
      `The make "${text}" is not known. Give its URL, or one of: ${MAKES.join(', ')}.`,
    );
  }
  return make;
}

function wholeNumber(row: ListRow, column: 'port' | 'channel'): number | undefined {
  const text = textIn(row, column)?.replace(/^[\d.]+E\+\d+$/i, (whole) => String(Number(whole)));
  const [, digits] =
    /^(?:ch|d|channel)?\s*(\d{1,2}[,. ]\d{3}|\d+)(?:[.,]0{1,2})?$/i.exec(text ?? '') ?? [];
  if (text && !digits) {
    throw new UserError(`The ${column} "${text}" is not a whole number.`);
  }
  return digits ? Number(digits.replace(/\D/, '')) : undefined;
}

function placeOf(row: ListRow, usualMake: Make | undefined): Source {
  const [address, make, port] = [
    textIn(row, 'address'),
    textIn(row, 'make'),
    wholeNumber(row, 'port'),
  ];
  const url =
    textIn(row, 'url') ?? (/^rtsps?:\/\/[^/]+\/./i.test(address ?? '') ? address : undefined);
  if (url) {
    return { url, subUrl: textIn(row, 'subUrl') };
  }
  if (!address) {
    throw new UserError('It has neither an address nor a URL.');
  }
  if (!make && !usualMake) {
    throw new UserError('It has no make. Fill that in, or choose one for all such rows.');
  }
  const { host, port: written } = parseAddress(address);
  return {
    make: make ? makeOf(make) : usualMake,
    address: port && !written ? `${host}:${port}` : address,
    channel: wholeNumber(row, 'channel'),
  };
}

function passwordNotes({ cells: { password } }: ListRow): string[] {
  const { text = '', kind } = password ?? {};
  if (kind === 'date' || /^\d[.,]\d+E\+\d+$/.test(text)) {
    throw new UserError(
      'The spreadsheet has turned the password into a date or number. Format it as text.',
    );
  }
  if (/^[*•]{3,}$/.test(text.trim())) {
    throw new UserError('The password is hidden in this list. Fill it in.');
  }
  return [
    ...(kind === 'number'
      ? ['The password is stored as a number, so any leading zeros are lost.']
      : []),
    ...(text !== text.trim() ? ['The spaces around the password were dropped.'] : []),
  ];
}

export function entryOf(row: ListRow, usualMake: Make | undefined): Entry {
  if (row.fault) {
    throw new UserError(row.fault);
  }
  if (Object.values(row.cells).some(({ text }) => text.includes('\uFFFD'))) {
    throw new UserError('Some of its letters cannot be read. Save the file as XLSX or CSV UTF-8.');
  }
  const notes = passwordNotes(row);
  const texts = (['name', 'site', 'timeZone', 'user', 'password'] as const).map((column) => {
    const text = textIn(row, column);
    return [column, column === 'name' ? text?.replace(/\s+/g, ' ') : text];
  });
  const given = { ...Object.fromEntries(texts), ...placeOf(row, usualMake) };
  const { name, site, timeZone, ...source } = checkedInput(entrySchema, given);
  return { name, site, timeZone, source, notes };
}
