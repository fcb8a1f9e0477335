import type { Box } from './box.ts';
import { type Demand, demandsOf, KIND_OF_DEMAND, type Terms, verdictOn } from './demand.ts';
import type { Size } from './frame.ts';
import { MinuteTally } from './minutes.ts';
import {
  type Breach,
  type BreachName,
  breachKey,
  type Entries,
  type ExposureKey,
} from './observation.ts';
import type { TrackedPerson } from './person.ts';
import { Supervision } from './supervision.ts';
import type { Severity } from './violation.ts';
import { areasOf, type Zone } from './zone.ts';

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

interface Occupant {
  person: TrackedPerson;
  /** The start of the time that this frame stands for. */
  from: number;
}

/**
 * Applies one camera's zones to its tracks, and keeps the books: one violation for each track and
 * rule, the exposure behind them, and the coverage.
 */
export class Ledger {
  /** May be replaced at any time. What the new ones do not demand then ends. */
  zones: Zone[];
  /** The violations that held at the last moment recorded, and where. */
  showing: (BreachName & { box: Box })[] = [];
  readonly #supervisions = new Map<string, Supervision>();
  readonly #accounts = new Map<string, Account>();
  readonly #exposure = new MinuteTally<ExposureKey>();
  readonly #coverage = new MinuteTally();
  #time = Number.NEGATIVE_INFINITY;
  #inView = new Set<number>();
  #alive = new Set<number>();

  constructor(zones: Zone[]) {
    this.zones = zones;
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
    this.#time = time;
    this.showing = [];
    const placed = people.map((person) => ({
      person,
      from: this.#inView.has(person.track) ? from : time,
      zones: areasOf(person.box, this.zones, source),
    }));
    for (const zone of this.zones) {
      const occupants = placed.filter(({ zones }) => zones.includes(zone));
      for (const [demand, terms] of demandsOf(zone)) {
        if (demand === 'supervisor') {
          this.#applyToAll(occupants, zone.name, terms);
          continue;
        }
        for (const occupant of occupants) {
          this.#applyToOne(occupant, zone.name, demand, terms);
        }
      }
    }
    this.#inView = new Set(people.map((person) => person.track));
    const leads = [...this.#supervisions.values()].flatMap(({ lead }) => lead ?? []);
    this.#alive = new Set([...alive, ...leads]);
    this.#end((account) => Math.abs(time - account.last) > BRIDGE_SECONDS);
    return this.#openAccounts() !== before;
  }

  /** Ends every violation, because there is no picture. Returns whether there were any. */
  interrupt(): boolean {
    const hadAny = this.#openAccounts() !== '';
    this.showing = [];
    this.#end(() => true);
    this.#inView.clear();
    this.#supervisions.clear();
    this.#time = Number.NEGATIVE_INFINITY;
    return hadAny;
  }

  /** Returns what changed since the last call. */
  drain(): Entries {
    const breaches: Breach[] = [];
    for (const [key, account] of this.#accounts) {
      if (account.raised && account.changed) {
        const { track, zone, kind, severity, start, last, ended, box, isNew } = account;
        const minutes = account.minutes.drain();
        breaches.push({ track, zone, kind, severity, start, last, ended, box, isNew, minutes });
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

  #applyToOne({ person, from }: Occupant, zone: string, demand: Demand, terms: Terms): void {
    const verdict = verdictOn(person, demand, terms);
    const name = { track: person.track, zone, kind: KIND_OF_DEMAND[demand] };
    if (demand !== 'no_entry') {
      this.#exposure.add({ zone, item: demand, verdict }, from, this.#time);
    }
    if (verdict === 'missing') {
      this.#breach(name, person.box, terms, from);
    } else if (verdict === 'worn' && !this.#accounts.get(breachKey(name))?.raised) {
      this.#accounts.delete(breachKey(name));
    }
  }

  #applyToAll(occupants: Occupant[], zone: string, terms: Terms): void {
    const supervision = this.#supervisions.get(zone) ?? new Supervision();
    this.#supervisions.set(zone, supervision);
    const present = occupants.map(({ person }) => ({
      ...person,
      verdict: verdictOn(person, 'supervisor', terms),
    }));
    const { verdict, finished, box } = supervision.check(present, this.#time, BRIDGE_SECONDS);
    const nameOf = (track: number) => ({ track, zone, kind: KIND_OF_DEMAND.supervisor });
    for (const { from } of occupants) {
      this.#exposure.add({ zone, item: 'supervisor', verdict }, from, this.#time);
    }
    if (finished !== undefined) {
      this.#restartGrace(breachKey(nameOf(finished)));
    }
    if (verdict === 'missing' && supervision.lead !== undefined) {
      const from = Math.min(...occupants.map((one) => one.from));
      this.#breach(nameOf(supervision.lead), box, terms, from);
    }
  }

  #restartGrace(key: string): void {
    const account = this.#accounts.get(key);
    if (account?.raised) {
      account.seconds = 0;
    } else {
      this.#accounts.delete(key);
    }
  }

  #breach(name: BreachName, box: Box, terms: Terms, from: number): void {
    const account =
      this.#accounts.get(breachKey(name)) ?? newAccount(name, box, from, terms.severity);
    this.#accounts.set(breachKey(name), account);
    // The step that led up to the first sign of a breach does not count toward its grace time.
    if (account.changed || account.raised) {
      account.seconds += this.#time - from;
    }
    const isDue = account.seconds + ROUNDING_SECONDS >= terms.graceSeconds;
    if (account.raised && !isDue) {
      return;
    }
    account.minutes.add({}, from, this.#time);
    account.last = Math.max(account.last, this.#time);
    account.ended = false;
    account.changed = true;
    if (!account.raised && isDue) {
      account.raised = true;
      account.isNew = true;
      account.box = box;
    }
    if (account.raised) {
      this.showing.push({ ...name, box });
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

function newAccount(name: BreachName, box: Box, start: number, severity: Severity): Account {
  const flags = { ended: false, isNew: false, raised: false, changed: false };
  const times = { start, last: start, seconds: 0, minutes: new MinuteTally() };
  return { ...name, ...flags, ...times, box, severity };
}
