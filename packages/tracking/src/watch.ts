import {
  type Analyse,
  areasOf,
  asksForClothes,
  type Box,
  blackOut,
  type CheckedPerson,
  checksOf,
  type Entries,
  type Glimpse,
  Ledger,
  type Lessons,
  masksOf,
  minuteOfWeek,
  type Sighting,
  type Size,
  type SourcedFrame,
  SURE_PERSON_SCORE,
  scaleBox,
  sourceScale,
  type Zone,
  zonesAt,
} from '@banksman/domain';
import { clarityOf } from './clarity.ts';
import { MotionGate } from './motion-gate.ts';
import { SearchScale } from './search-scale.ts';
import { type Thumbnail, thumbnailOf } from './thumbnail.ts';
import { Tracker } from './tracker.ts';

/** However still the picture, it is analysed this often, so that someone standing is kept. */
const RESCAN_SECONDS = { withPeople: 1, empty: 5 };

export interface Rules {
  zones: Zone[];
  /** Of the uniforms that the zones name. */
  lessons: Lessons;
  /** What the clock on the wall is set to, and the epoch seconds at time 0. Without it, every rule always holds. */
  calendar?: { timeZone: string; epoch: number } | undefined;
}

/** Asked of each frame once it is masked. While it is `blank` or `frozen`, time is not coverage. */
export type Eyesight = (
  frame: SourcedFrame,
  glance: { time: number; thumbnail: Thumbnail; moved: boolean },
) => 'clear' | 'blank' | 'frozen';

export interface Step {
  /** False if the motion gate held the frame back. */
  analysed: boolean;
  moved: boolean;
  /** Whether the frame counted as coverage. */
  seeing: boolean;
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
  readonly #eyesight: Eyesight;
  #rules: Rules;
  #ruledMinute: number | undefined;
  #source: Size = { width: 0, height: 0 };
  #lastAnalysed = Number.NEGATIVE_INFINITY;

  constructor(rules: Rules, analyse: Analyse, eyesight: Eyesight = () => 'clear') {
    this.#ledger = new Ledger(rules.zones);
    this.#rules = rules;
    this.#eyesight = eyesight;
    this.#analyse = analyse;
  }

  /** Takes effect at once, and keeps the tracks. */
  follow(rules: Rules): void {
    this.#rules = rules;
    this.#ruledMinute = undefined;
  }

  /** How the last frame shows each violation that holds in it. */
  get glimpses(): Glimpse[] {
    return this.#ledger.showing.map((one) => ({
      ...one,
      clarity: clarityOf(one.box, this.people, this.#source),
    }));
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

  /** Takes the next frame, and blacks out its masks in place. One step must end before the next begins. */
  async step(frame: SourcedFrame, time: number): Promise<Step> {
    blackOut(frame, masksOf(this.#rules.zones));
    this.#applySchedules(time);
    const thumbnail = thumbnailOf(frame);
    const isResized =
      frame.source.width !== this.#source.width || frame.source.height !== this.#source.height;
    const { analysed, moved } = this.#gate.check(thumbnail, isResized || this.#isDue(time));
    const sight = this.#eyesight(frame, { time, thumbnail, moved });
    this.#tracker.fitTo(frame);
    this.#source = frame.source;
    if (moved) {
      this.#scale.noteMotion();
    }
    if (analysed) {
      await this.#look(frame, time);
    }
    const alive = this.#tracker.tracks.flatMap((track) => track.number ?? []);
    // Someone found in a blank picture shows that it is only dark or plain.
    const seeing = sight === 'clear' || (sight === 'blank' && this.people.length > 0);
    const eventful = seeing
      ? this.#ledger.record(time, frame.source, this.people, alive)
      : this.#ledger.interrupt();
    return { analysed, moved, seeing, eventful };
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

  #applySchedules(time: number): void {
    const { zones, calendar } = this.#rules;
    const minute = Math.floor((time + (calendar?.epoch ?? 0)) / 60);
    if (minute !== this.#ruledMinute) {
      this.#ruledMinute = minute;
      this.#ledger.zones = calendar
        ? zonesAt(zones, minuteOfWeek(60 * minute, calendar.timeZone))
        : zones;
    }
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
    const seen = this.#tracker.update(sightings, frame, time, this.#rules.lessons);
    this.#lastAnalysed = time;
    this.people = seen.flatMap(({ number, box: inFrame, score, attire }) => {
      const box = scaleBox(inFrame, sourceScale(frame));
      const person = { track: number ?? 0, box, score, ...attire.verdicts };
      const checks = checksOf(person, areasOf(box, zones, frame.source));
      return number ? { ...person, checks } : [];
    });
  }
}
