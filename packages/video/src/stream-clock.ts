/** The quickest packet of this long tells how the two clocks stand; slower ones were held up. */
const WINDOW_SECONDS = 2;
/** An error under this is drift, and is worked off too slowly to see. */
const DRIFT_SECONDS = 0.3;
const DRIFT_RATE = 0.01;
/** No network makes a packet this early or this late: one of the clocks has jumped. */
const JUMP_SECONDS = { early: 1, late: 10 };

/**
 * Puts a camera's timestamps on the server's clock. The camera gives only the spacing of its
 * pictures, and is overruled when that is wrong too.
 */
export class StreamClock {
  #offset: number;
  #arrival: number;
  #recent: { arrival: number; offset: number }[] = [];

  /** Takes a packet that was not held up. */
  constructor(stamp: number, arrival: number) {
    this.#offset = arrival - stamp;
    this.#arrival = arrival;
    this.#recent = [{ arrival, offset: this.#offset }];
  }

  timeOf(stamp: number, arrival: number): number {
    const offset = arrival - stamp;
    const step = arrival - this.#arrival;
    const lateness = offset - this.#offset;
    if (lateness < -JUMP_SECONDS.early || (step > 0 && lateness > JUMP_SECONDS.late)) {
      this.#offset = offset;
      this.#recent = [];
    }
    this.#arrival = arrival;
    this.#recent = this.#recent.filter((one) => arrival - one.arrival < WINDOW_SECONDS);
    this.#recent.push({ arrival, offset });
    const error = Math.min(...this.#recent.map((one) => one.offset)) - this.#offset;
    // After a stall the first packet is late, and says nothing about those behind it.
    const elapsed = step > 0 && step < WINDOW_SECONDS ? step : 0;
    const reach = elapsed * (Math.abs(error) > DRIFT_SECONDS ? 1 : DRIFT_RATE);
    this.#offset += Math.min(reach, Math.max(-reach, error));
    return stamp + this.#offset;
  }
}
