/** A small seeded generator (Park and Miller), so that footage is the same on every machine. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = ((seed + 1) * 2654435761) % 2147483647;
  }

  between(low: number, high: number): number {
    this.#state = (this.#state * 48271) % 2147483647;
    return low + ((high - low) * this.#state) / 2147483647;
  }

  pick<Choice>(choices: readonly [Choice, ...Choice[]]): Choice {
    return choices[Math.floor(this.between(0, choices.length))] ?? choices[0];
  }
}
