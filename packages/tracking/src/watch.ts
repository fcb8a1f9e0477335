import {
  type Analyse,
  areasOf,
  asksForClothes,
  type Box,
  type CheckedPerson,
  checksOf,
  type Entries,
  Ledger,
  type Lessons,
  type Sighting,
  type SourcedFrame,
  SURE_PERSON_SCORE,
  scaleBox,
  sourceScale,
  type Zone,
} from '@banksman/domain';
import { MotionGate } from './motion-gate.ts';
import { SearchScale } from './search-scale.ts';
import { Tracker } from './tracker.ts';

/** However still the picture, it is analysed this often, so that someone standing is kept. */
const RESCAN_SECONDS = { withPeople: 1, empty: 5 };

export interface Rules {
  zones: Zone[];
  /** Of the uniforms that the zones name. */
  lessons: Lessons;
}

export interface Step {
  /** False if the motion gate held the frame back. */
  analysed: boolean;
  /** Whether a violation opened or ended. */
  eventful: boolean;
}

/**
 * One camera's or one file's way from frames to violations: motion gate, tracker, vote and rules.
 * It does no I/O and reads no clock.
 */
export class Watch {
  /** Who is in view, in the source's pixels. */
  people: CheckedPerson[] = [];
  readonly #analyse: Analyse;
  readonly #gate = new MotionGate();
  readonly #scale = new SearchScale();
  readonly #tracker = new Tracker();
  readonly #ledger: Ledger;
  #lessons: Lessons;
  #lastAnalysed = Number.NEGATIVE_INFINITY;

  constructor({ zones, lessons }: Rules, analyse: Analyse) {
    this.#ledger = new Ledger(zones);
    this.#lessons = lessons;
    this.#analyse = analyse;
  }

  /** Takes effect at once, and keeps the tracks. */
  follow({ zones, lessons }: Rules): void {
    this.#ledger.zones = zones;
    this.#lessons = lessons;
  }

  /**
   * The people of the last analysed frame who were under a rule with their clothes plain to see, and
   * everyone in it. Boxes are in that frame's pixels.
   */
  get inPlainView(): { people: { track: number; box: Box }[]; everyone: Sighting[] } {
    const seen = this.#tracker.tracks.filter((track) => track.lastSeen === this.#lastAnalysed);
    const ruled = new Set(
      this.people.flatMap(({ track, checks }) => (Object.keys(checks).length > 0 ? track : [])),
    );
    const people = seen.flatMap(({ number, box, score, lastJudged, attire }) => {
      const isSure = lastJudged === this.#lastAnalysed && score >= SURE_PERSON_SCORE;
      const isPlain = isSure && attire.verdicts.verdicts.vest !== 'unknown';
      return number && isPlain && ruled.has(number) ? { track: number, box } : [];
    });
    return { people, everyone: seen };
  }

  get trackCount(): number {
    return this.#tracker.count;
  }

  /** Takes the next frame. One step must end before the next begins. */
  async step(frame: SourcedFrame, time: number): Promise<Step> {
    const { analysed, moved } = this.#gate.check(frame, this.#isDue(time));
    if (moved) {
      this.#scale.noteMotion();
    }
    if (analysed) {
      await this.#look(frame, time);
    }
    const alive = this.#tracker.tracks.flatMap((track) => track.number ?? []);
    return { analysed, eventful: this.#ledger.record(time, frame.source, this.people, alive) };
  }

  /** Ends every violation, because the picture has stopped. */
  interrupt(): void {
    this.people = [];
    this.#lastAnalysed = Number.NEGATIVE_INFINITY;
    this.#ledger.interrupt();
  }

  drain(): Entries {
    return this.#ledger.drain();
  }

  #isDue(time: number): boolean {
    const { tracks } = this.#tracker;
    const pause = tracks.length > 0 ? RESCAN_SECONDS.withPeople : RESCAN_SECONDS.empty;
    return (
      Math.abs(time - this.#lastAnalysed) >= pause || tracks.some((track) => track.isNew(time))
    );
  }

  async #look(frame: SourcedFrame, time: number): Promise<void> {
    const settled = this.#tracker.tracks
      .filter((track) => track.lastSeen === this.#lastAnalysed && !track.needsJudging(time))
      .map((track) => track.expectedAt(time));
    // If the analysis fails, the next frame is due whether or not anything moves.
    this.#lastAnalysed = Number.NEGATIVE_INFINITY;
    const searchSide = this.#scale.sideFor(frame, this.#tracker.tracks, time);
    const { zones } = this.#ledger;
    const clothesIn = zones
      .filter((zone) => zone.ignore || asksForClothes(zone))
      .map(({ polygon, ignore }) => ({ polygon, ignore }));
    const sightings = await this.#analyse(frame, { searchSide, settled, clothesIn });
    const seen = this.#tracker.update(sightings, frame, time, this.#lessons);
    this.#lastAnalysed = time;
    this.people = seen.flatMap(({ number, box: inFrame, score, attire }) => {
      const box = scaleBox(inFrame, sourceScale(frame));
      const person = { track: number ?? 0, box, score, ...attire.verdicts };
      const checks = checksOf(person, areasOf(box, zones, frame.source));
      return number ? { ...person, checks } : [];
    });
  }
}
