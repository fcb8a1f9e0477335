import { type Box, feetOf, type Point } from './box.ts';
import type { Size } from './frame.ts';
import { MinuteTally } from './minutes.ts';
import type { Breach, Entries, ExposureKey } from './observation.ts';
import type { JudgedItem, TrackedPerson } from './person.ts';
import type { ViolationKind } from './violation.ts';
import { type Zone, zoneHolds } from './zone.ts';

/** A violation outlasts this long a break, so that walking behind a pillar does not end it. */
const BRIDGE_SECONDS = 3;
/** Frames further apart than this leave a gap: the time between them was not watched. */
export const MAX_STEP_SECONDS = 2.5;
/** Lets five steps of 0.2 s reach a grace time of 1 s, whatever their rounding. */
const ROUNDING_SECONDS = 0.001;

interface Account extends Omit<Breach, 'minutes'> {
  seconds: number;
  minutes: MinuteTally;
  raised: boolean;
  changed: boolean;
}

/**
 * Applies one camera's zones to its tracks, and keeps the books: one violation for each track and
 * rule, the exposure behind them, and the coverage.
 */
export class Ledger {
  readonly #zones: Zone[];
  readonly #accounts = new Map<string, Account>();
  readonly #exposure = new MinuteTally<ExposureKey>();
  readonly #coverage = new MinuteTally();
  #time = Number.NEGATIVE_INFINITY;
  #inView = new Set<number>();
  #alive = new Set<number>();

  constructor(zones: Zone[]) {
    this.#zones = zones;
  }

  /**
   * Records the people in view at a moment. `alive` names every track that may yet be seen again.
   * Returns whether a violation opened or ended.
   */
  record(time: number, source: Size, people: TrackedPerson[], alive: Iterable<number>): boolean {
    const step = time - this.#time;
    const from = step > 0 && step <= MAX_STEP_SECONDS ? this.#time : time;
    const before = this.#openAccounts();
    this.#coverage.add({}, from, time);
    for (const person of people) {
      const [x, y] = feetOf(person.box);
      const feet: Point = [x / source.width, y / source.height];
      this.#apply(person, feet, this.#inView.has(person.track) ? from : time, time);
    }
    this.#time = time;
    this.#inView = new Set(people.map((person) => person.track));
    this.#alive = new Set(alive);
    this.#end((account) => Math.abs(time - account.last) > BRIDGE_SECONDS);
    return this.#openAccounts() !== before;
  }

  /** Ends every violation, because the camera's picture has stopped. */
  interrupt(): void {
    this.#end(() => true);
    this.#inView.clear();
    this.#time = Number.NEGATIVE_INFINITY;
  }

  /** Returns what changed since the last call. */
  drain(): Entries {
    const breaches: Breach[] = [];
    for (const [key, account] of this.#accounts) {
      if (account.raised && account.changed) {
        const { track, zone, kind, start, last, ended, box, isNew } = account;
        const minutes = account.minutes.drain();
        breaches.push({ track, zone, kind, start, last, ended, box, isNew, minutes });
        account.changed = false;
        account.isNew = false;
      }
      if (account.ended && !this.#alive.has(account.track)) {
        this.#accounts.delete(key);
      }
    }
    return { breaches, exposure: this.#exposure.drain(), coverage: this.#coverage.drain() };
  }

  #openAccounts(): string {
    const open = [...this.#accounts].filter(([, account]) => account.raised && !account.ended);
    return open.map(([key]) => key).join();
  }

  #apply(person: TrackedPerson, feet: Point, from: number, time: number): void {
    const zones = this.#zones.filter((zone) => zoneHolds(zone, feet));
    if (zones.some((zone) => zone.ignore)) {
      return;
    }
    for (const { name: zone, rules } of zones) {
      for (const [demand, grace] of demandsOf(rules)) {
        if (demand === 'no_entry') {
          this.#breach(
            { track: person.track, zone, kind: 'intrusion' },
            person.box,
            grace,
            from,
            time,
          );
          continue;
        }
        const verdict = person.verdicts[demand];
        this.#exposure.add({ zone, item: demand, verdict }, from, time);
        const name = { track: person.track, zone, kind: `no_${demand}` as const };
        if (verdict === 'missing') {
          this.#breach(name, person.box, grace, from, time);
        } else if (verdict === 'worn' && !this.#accounts.get(keyOf(name))?.raised) {
          this.#accounts.delete(keyOf(name));
        }
      }
    }
  }

  #breach(name: BreachName, box: Box, grace: number, from: number, time: number): void {
    const account = this.#accounts.get(keyOf(name)) ?? newAccount(name, box, from);
    this.#accounts.set(keyOf(name), account);
    // The step that led up to the first sign of a breach does not count toward its grace time.
    if (account.changed || account.raised) {
      account.seconds += time - from;
    }
    account.minutes.add({}, from, time);
    account.last = Math.max(account.last, time);
    account.ended = false;
    account.changed = true;
    if (!account.raised && account.seconds + ROUNDING_SECONDS >= grace) {
      account.raised = true;
      account.isNew = true;
      account.box = box;
    }
  }

  #end(isOver: (account: Account) => boolean): void {
    for (const [key, account] of this.#accounts) {
      if (account.ended || !isOver(account)) {
        continue;
      }
      account.ended = true;
      account.changed = true;
      if (!account.raised) {
        this.#accounts.delete(key);
      }
    }
  }
}

interface BreachName {
  track: number;
  zone: string;
  kind: ViolationKind;
}

function keyOf({ track, zone, kind }: BreachName): string {
  return `${track} ${kind} ${zone}`;
}

function newAccount(name: BreachName, box: Box, start: number): Account {
  const flags = { ended: false, isNew: false, raised: false, changed: false };
  return { ...name, ...flags, box, start, last: start, seconds: 0, minutes: new MinuteTally() };
}

/** Each thing that a zone's rules demand, once, with the shortest grace time given for it. */
function demandsOf(rules: Zone['rules']): Map<JudgedItem | 'no_entry', number> {
  const demands = new Map<JudgedItem | 'no_entry', number>();
  for (const rule of rules) {
    for (const demand of rule.type === 'wear' ? rule.items : [rule.type]) {
      demands.set(demand, Math.min(rule.graceSeconds, demands.get(demand) ?? Infinity));
    }
  }
  return demands;
}
