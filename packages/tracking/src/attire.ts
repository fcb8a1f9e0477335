import {
  byItem,
  CLOTHES,
  GEAR,
  ITEMS,
  type Lessons,
  type Sighting,
  type TrackedPerson,
  type Verdict,
} from '@banksman/domain';
import { uniformChances } from '@banksman/teaching';
import { Vote } from './vote.ts';

/** An armband is on one arm, and that arm can be turned away for this long. */
const ARMBAND_MEMORY_SECONDS = 60;
/** Nobody puts an armband on while they pass behind something. */
const BARE_ARM_MEMORY_SECONDS = 3;

/** The votes on all that one track wears. */
export class Attire {
  readonly #votes = byItem((item) => new Vote(item));
  readonly #uniforms = new Map<string, Vote>();
  readonly #armbandAt = { worn: -Infinity, missing: -Infinity, unknown: -Infinity };
  #time = 0;

  /** A sighting without chances abstains. */
  cast({ chances, garment }: Sighting, lessons: Lessons, time: number): void {
    this.#time = time;
    for (const item of ITEMS) {
      this.#votes[item].cast(chances?.[item]);
    }
    this.#armbandAt[this.#votes.armband.verdict] = time;
    const { worn = 0, missing = 0 } = chances?.workwear ?? {};
    for (const name of [...this.#uniforms.keys()].filter((known) => !lessons.has(known))) {
      this.#uniforms.delete(name);
    }
    for (const [name, lesson] of lessons) {
      const vote = this.#uniforms.get(name) ?? new Vote('uniform');
      this.#uniforms.set(name, vote);
      vote.cast(uniformChances(lesson, garment, worn + missing));
    }
  }

  get verdicts(): Pick<TrackedPerson, 'verdicts' | 'uniforms'> {
    return {
      verdicts: { ...byItem((item) => this.#votes[item].verdict), armband: this.#armband },
      uniforms: Object.fromEntries([...this.#uniforms].map(([name, vote]) => [name, vote.verdict])),
    };
  }

  /** Whether judging can slow down. */
  get settled(): boolean {
    const gear = GEAR.map((item) => this.#votes[item]);
    const clothes = [...CLOTHES.map((item) => this.#votes[item]), ...this.#uniforms.values()];
    // Clothes that no rule asks for, or that are too far to judge, do not hold the rest up.
    return gear.every((vote) => vote.settled) && clothes.every((one) => one.settled || one.idle);
  }

  get #armband(): Verdict {
    const since = (verdict: Verdict) => Math.abs(this.#time - this.#armbandAt[verdict]);
    if (since('worn') <= ARMBAND_MEMORY_SECONDS) {
      return 'worn';
    }
    return since('missing') <= BARE_ARM_MEMORY_SECONDS ? 'missing' : 'unknown';
  }
}
