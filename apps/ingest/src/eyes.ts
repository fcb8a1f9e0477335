import type { WatchedCamera } from '@banksman/db';
import { masksOf, type OpenFault } from '@banksman/domain';
import {
  type Blindness,
  blanknessOf,
  type Eyesight,
  type Outline,
  outliner,
  Stillness,
  View,
} from '@banksman/tracking';

/** A picture is blank for a moment when a camera changes to infrared. */
const BLIND_SECONDS = 5;
const COMPARE_SECONDS = 2;

const BLINDNESS: Record<Blindness, string> = {
  black: 'Its picture is black. Check its lens, its infrared and the lighting.',
  covered: 'Its picture shows nothing. The lens may be covered, fogged or dazzled.',
  frozen: 'Its picture is frozen. Restart the camera.',
};
const VIEW_CHANGED = 'It has been knocked or aimed elsewhere. Check its zones and save them.';

/** Whether one camera sees anything, and whether that is what it should see. */
export class Eyes {
  readonly #stillness = new Stillness();
  #view = new View();
  #viewNumber: number | undefined;
  #savedView: Outline | undefined;
  #outlineOf = outliner([]);
  #blank: Blindness | undefined;
  #frozen = false;
  #comparedAt = 0;
  #blind: { since: number; until: number } | undefined;

  get viewNumber(): number {
    return this.#viewNumber ?? 0;
  }

  follow({ zones, view, viewNumber, viewChangedAt }: WatchedCamera): void {
    if (viewNumber !== this.#viewNumber) {
      this.#viewNumber = viewNumber;
      this.#outlineOf = outliner(masksOf(zones));
      this.#savedView = view ?? undefined;
      this.#view = new View(this.#savedView, (view && viewChangedAt) ?? undefined);
    }
  }

  readonly sight: Eyesight = (frame, { time, thumbnail, moved }) => {
    this.#frozen = this.#stillness.isFrozen(thumbnail, moved, time);
    const isDue = Math.abs(time - this.#comparedAt) >= COMPARE_SECONDS;
    if (isDue || (moved && this.#blank)) {
      const outline = this.#outlineOf(frame);
      this.#blank = blanknessOf(outline);
      this.#comparedAt = isDue ? time : this.#comparedAt;
      if (isDue && !this.#blank) {
        this.#view.see(outline, time);
      }
    }
    if (this.#frozen) {
      return 'frozen';
    }
    return this.#blank ? 'blank' : 'clear';
  };

  noteKeyframe(): void {
    this.#stillness.noteKeyframe();
  }

  noteSeeing(seeing: boolean, time: number): void {
    const since = this.#blind?.since ?? (this.#frozen ? this.#stillness.since : time);
    this.#blind = seeing ? undefined : { since, until: time };
  }

  get notSeeing(): OpenFault | undefined {
    const { since = 0, until = 0 } = this.#blind ?? {};
    const message = BLINDNESS[this.#blank ?? 'frozen'];
    return until - since >= BLIND_SECONDS ? { kind: 'not_seeing', message, since } : undefined;
  }

  get viewChanged(): OpenFault | undefined {
    const since = this.#view.changedAt;
    return since === undefined ? undefined : { kind: 'view_changed', message: VIEW_CHANGED, since };
  }

  /** What the camera should see, if that has been renewed since the last call. */
  takeView(): Outline | undefined {
    const { reference } = this.#view;
    const isNew = reference !== this.#savedView;
    this.#savedView = reference;
    return isNew ? reference : undefined;
  }
}
