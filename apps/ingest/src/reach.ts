import {
  type CheckedPerson,
  MAX_STEP_SECONDS,
  MIN_JUDGED_HEIGHT,
  type Size,
} from '@banksman/domain';
import { JudgedShare, StreamChoice } from '@banksman/tracking';

const MOST = 0.5;
const TOO_SMALL = `Most people here cannot be judged: they are under ${MIN_JUDGED_HEIGHT} px tall. Zoom in, move the camera closer, or give it a sharper main stream.`;
const OBSCURED =
  'Most people here cannot be judged: they are too dark, hidden or cut off. Check the lighting and the angle.';

interface Moment {
  time: number;
  moved: boolean;
  people: CheckedPerson[];
  source: Size;
  isSub: boolean;
}

/** Whether one camera's people are near enough to judge, and which of its streams that takes. */
export class Reach {
  readonly #choice = new StreamChoice();
  readonly #judged = new JudgedShare();
  #subHeight: number | undefined;
  #time = 0;

  note({ time, moved, people, source, isSub }: Moment): void {
    const step = time - this.#time;
    this.#time = time;
    this.#judged.note(people, step > 0 && step <= MAX_STEP_SECONDS ? step : 0);
    this.#subHeight = isSub ? source.height : this.#subHeight;
    if (this.#subHeight) {
      const shrinking = this.#subHeight / source.height;
      const ruled = people.filter(({ checks }) => Object.keys(checks).length > 0);
      const heights = ruled.map(({ box }) => box[3] * shrinking);
      this.#choice.note({ time, moved, heights, anyone: people.length > 0 });
    }
  }

  get needsMain(): boolean {
    return this.#choice.needsMain;
  }

  get unjudgedShare(): number | null {
    const share = this.#judged.shares?.unjudged;
    return share === undefined ? null : Math.round(100 * share) / 100;
  }

  get notices(): string[] {
    const { unjudged = 0, small = 0 } = this.#judged.shares ?? {};
    return unjudged > MOST ? [small > MOST * unjudged ? TOO_SMALL : OBSCURED] : [];
  }
}
