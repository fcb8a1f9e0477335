import { boxBetween, scaleBox, type TrackedPerson } from '@banksman/domain';

/** Tracks in MOTChallenge format, with boxes filled in for the frames between sightings. */
export class MotTable {
  readonly #rows: { frame: number; text: string }[] = [];
  readonly #last = new Map<number, { index: number; person: TrackedPerson }>();

  /** `index` counts the source's frames from 0. */
  add(index: number, people: TrackedPerson[]): void {
    for (const person of people) {
      const before = this.#last.get(person.track) ?? { index: index - 1, person };
      for (let at = before.index + 1; at <= index; at++) {
        const share = (at - before.index) / (index - before.index);
        const box = scaleBox(boxBetween(before.person.box, person.box, share), 1);
        const fields = [at + 1, person.track, ...box, person.score.toFixed(2), -1, -1, -1];
        this.#rows.push({ frame: at, text: `${fields.join()}\n` });
      }
      this.#last.set(person.track, { index, person });
    }
  }

  lines(): string[] {
    return this.#rows.sort((a, b) => a.frame - b.frame).map(({ text }) => text);
  }
}
