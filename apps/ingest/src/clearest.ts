import {
  type Breach,
  breachKey,
  type Glimpse,
  type Snapshot,
  type SourcedFrame,
} from '@banksman/domain';
import { encodeJpeg } from '@banksman/pictures';

const SNAPSHOT_SIDE = 1920;
/** A frame must be this much clearer to be worth encoding. */
const MIN_GAIN = 1.15;
/** A clearer frame waits for the violation's end, or this long. */
const HOLD_SECONDS = 30;

interface Best {
  glimpse: Glimpse;
  /** Nothing once it has been sent. */
  picture: Omit<Snapshot, 'glimpses'> | undefined;
  sentAt: number;
}

/** Keeps the clearest frame of each of one camera's ongoing violations. */
export class Clearest {
  readonly #best = new Map<string, Best>();

  /** Unless the frame was analysed, its boxes may be old, and it serves only as a first snapshot. */
  async consider(frame: SourcedFrame, time: number, glimpses: Glimpse[], analysed: boolean) {
    const clearer = glimpses.filter((glimpse) => {
      const best = this.#best.get(breachKey(glimpse));
      return !best || (analysed && glimpse.clarity > MIN_GAIN * best.glimpse.clarity);
    });
    if (clearer.length === 0) {
      return;
    }
    const jpeg = (await encodeJpeg(frame, SNAPSHOT_SIDE)).toString('base64');
    const picture = { jpeg, time, source: frame.source };
    for (const glimpse of clearer) {
      const sentAt = this.#best.get(breachKey(glimpse))?.sentAt ?? Number.NEGATIVE_INFINITY;
      this.#best.set(breachKey(glimpse), { glimpse, picture, sentAt });
    }
  }

  /** The snapshots to send along with these breaches. */
  take(breaches: Breach[]): Snapshot[] {
    const snapshots = new Map<object, Snapshot>();
    for (const breach of breaches) {
      const best = this.#best.get(breachKey(breach));
      if (best?.picture && (breach.ended || breach.last - best.sentAt >= HOLD_SECONDS)) {
        const glimpses = [...(snapshots.get(best.picture)?.glimpses ?? []), best.glimpse];
        snapshots.set(best.picture, { ...best.picture, glimpses });
        best.picture = undefined;
        best.sentAt = breach.last;
      }
      if (breach.ended) {
        this.#best.delete(breachKey(breach));
      }
    }
    return [...snapshots.values()];
  }
}
