import { type Box, type Breach, KIND_NAMES, type ViolationKind } from '@banksman/domain';
import { counted } from '../progress.ts';

export interface ScanResult {
  file: string;
  seconds: number;
  tracks: number;
  violations: {
    kind: ViolationKind;
    track: number;
    zone: string;
    start: number;
    end: number;
    box: Box;
  }[];
}

export function toHundredths(seconds: number): number {
  return Math.round(seconds * 100) / 100;
}

export function violationsOf(breaches: Breach[]): ScanResult['violations'] {
  return breaches
    .toSorted((a, b) => a.start - b.start || a.track - b.track)
    .map(({ kind, track, zone, start, last, box }) => {
      return { kind, track, zone, start: toHundredths(start), end: toHundredths(last), box };
    });
}

/** As h:mm:ss. */
export function clock(seconds: number): string {
  const minutesAndSeconds = new Date(seconds * 1000).toISOString().slice(14, 19);
  return `${Math.floor(seconds / 3600)}:${minutesAndSeconds}`;
}

export function summaryOf({ file, seconds, tracks, violations }: ScanResult): string {
  const width = violations.reduce((most, { kind }) => Math.max(most, KIND_NAMES[kind].length), 0);
  const rows = violations.map(({ kind, track, zone, start, end }) =>
    [
      `  ${clock(start)} to ${clock(end)}`,
      KIND_NAMES[kind].padEnd(width),
      `track ${track}`.padEnd(9),
      zone,
    ].join('  '),
  );
  const totals = `${counted(tracks, 'track')}, ${counted(violations.length, 'violation')}`;
  return [`${file} (${clock(seconds)}): ${totals}`, ...rows].join('\n');
}
