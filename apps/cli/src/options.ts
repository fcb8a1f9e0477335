import { InvalidArgumentError } from 'commander';

export const DATA_DIR = [
  '--data-dir <dir>',
  'where the database, media and models are kept',
] as const;

export function score(text: string): number {
  const value = Number(text);
  if (text.trim() === '' || !(value >= 0 && value <= 1)) {
    throw new InvalidArgumentError('Give a number from 0 to 1.');
  }
  return value;
}

export function count(text: string): number {
  if (!/^[1-9]\d{0,6}$/.test(text)) {
    throw new InvalidArgumentError('Give a whole number from 1 to 9999999.');
  }
  return Number(text);
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
