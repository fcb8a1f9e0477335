import type { Box } from './box.ts';
import type { Demand } from './demand.ts';
import type { Segment } from './footage.ts';
import type { Size } from './frame.ts';
import type { Verdict } from './item.ts';
import type { MinuteSeconds } from './minutes.ts';
import type { Crop } from './uniform.ts';
import type { Severity, ViolationKind } from './violation.ts';

export interface BreachName {
  track: number;
  zone: string;
  kind: ViolationKind;
}

export function breachKey({ track, zone, kind }: BreachName): string {
  return `${track} ${kind} ${zone}`;
}

/** How one frame shows a violation. */
export interface Glimpse extends BreachName {
  box: Box;
  /** Higher is clearer. */
  clarity: number;
}

/** A frame that shows some violations more clearly than any before it. */
export interface Snapshot {
  /** As base64. */
  jpeg: string;
  time: number;
  source: Size;
  glimpses: Glimpse[];
}

/** Where one track's breaking of one rule stands. Times are seconds on the caller's clock. */
export interface Breach extends BreachName {
  severity: Severity;
  start: number;
  /** When it was last seen to hold. */
  last: number;
  ended: boolean;
  /** The person, or all the unsupervised, when it became a violation, in the source's pixels. */
  box: Box;
  /** Whether it became a violation since the last entries. */
  isNew: boolean;
  /** Its time since the last entries. */
  minutes: MinuteSeconds[];
}

export interface ExposureKey {
  zone: string;
  item: Exclude<Demand, 'no_entry'>;
  verdict: Verdict;
}

/** What a camera saw since its last entries were taken. */
export interface Entries {
  breaches: Breach[];
  exposure: (ExposureKey & MinuteSeconds)[];
  coverage: MinuteSeconds[];
}

/** Entries on their way to the database. `lease` and `sequence` together name them uniquely. */
export interface Observation extends Entries {
  cameraId: string;
  lease: number;
  sequence: number;
  source: Size;
  snapshots?: Snapshot[];
  /** Those that have begun or grown. */
  segments?: Segment[];
  /** People to teach a uniform with, as base64 JPEGs. */
  crops?: (Crop<string> & { track: number })[];
}
