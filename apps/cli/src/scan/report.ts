import { clock, counted, type findingsOf, KIND_NAMES } from '@banksman/domain';

export interface ScanResult {
  file: string;
  seconds: number;
  tracks: number;
  violations: ReturnType<typeof findingsOf>;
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
