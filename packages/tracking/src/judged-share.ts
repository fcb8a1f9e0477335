import { type CheckedPerson, isTooSmall } from '@banksman/domain';

/** It goes by person-time and not by the clock, so a quiet night does not wipe the day's figure. */
const MEMORY_PERSON_SECONDS = 600;
const MIN_PERSON_SECONDS = 20;

/** How much of one camera's recent person-time got no verdict on anything demanded. */
export class JudgedShare {
  #seconds = { all: 0, unjudged: 0, small: 0 };

  /** Nothing until there have been enough people. `small` is the part of it that size explains. */
  get shares(): { unjudged: number; small: number } | undefined {
    const { all, unjudged, small } = this.#seconds;
    return all < MIN_PERSON_SECONDS ? undefined : { unjudged: unjudged / all, small: small / all };
  }

  note(people: CheckedPerson[], seconds: number): void {
    const kept = Math.exp(-seconds / MEMORY_PERSON_SECONDS);
    for (const { box, checks } of people) {
      const { no_entry: _, ...judged } = checks;
      const verdicts = Object.values(judged);
      if (verdicts.length > 0) {
        const isUnjudged = verdicts.every((verdict) => verdict === 'unknown');
        const { all, unjudged, small } = this.#seconds;
        this.#seconds = {
          all: all * kept + seconds,
          unjudged: unjudged * kept + (isUnjudged ? seconds : 0),
          small: small * kept + (isUnjudged && isTooSmall(box) ? seconds : 0),
        };
      }
    }
  }
}
