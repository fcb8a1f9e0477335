/** Seconds that fell within one UTC minute, which is named by its start in epoch seconds. */
export interface MinuteSeconds {
  minute: number;
  seconds: number;
}

/** Adds up spans of time by minute, and by whatever else describes them. */
export class MinuteTally<Description extends object = object> {
  #rows = new Map<string, Description & MinuteSeconds>();

  add(description: Description, from: number, to: number): void {
    for (let start = from; start < to; ) {
      const minute = Math.floor(start / 60) * 60;
      const end = Math.min(to, minute + 60);
      const key = JSON.stringify([description, minute]);
      const row = this.#rows.get(key) ?? { ...description, minute, seconds: 0 };
      row.seconds += end - start;
      this.#rows.set(key, row);
      start = end;
    }
  }

  /** Returns what was added since the last call. */
  drain(): (Description & MinuteSeconds)[] {
    const rows = [...this.#rows.values()];
    this.#rows.clear();
    return rows;
  }
}
