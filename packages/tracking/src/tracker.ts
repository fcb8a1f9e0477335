import {
  centreOf,
  distance,
  type Frame,
  type Lessons,
  overlap,
  PERSON_SCORE,
  type Sighting,
  type Size,
  SURE_PERSON_SCORE,
  shareInside,
} from '@banksman/domain';
import { munkres } from 'munkres';
import { clothingDifference, clothingOf } from './clothing.ts';
import { type Candidate, Track } from './track.ts';

/** A person may be hidden this long and still be the same track. */
const LOST_SECONDS = 3;
/** Any track outlasts being missed for this long. */
const BLINK_SECONDS = 0.7;
/** Someone expected to have less than this share of their box in the picture has left it. */
const LEFT_SHARE = 0.4;
/** How far from where they were expected someone may be, in their own heights. */
const REACH_HEIGHTS = 0.5;
const REACH_HEIGHTS_PER_SECOND = 0.4;
const MAX_SIZE_RATIO = 2.2;
/** A faint sighting must be where the person was expected. */
const FAINT_OVERLAP = 0.35;
/** Faint sightings carry a track for this long, so that it cannot settle on a post for good. */
const FAINT_SECONDS = 2;
/** Clothes that differ by this many levels cost as much as boxes that do not overlap. */
const CLOTHING_LEVELS = 15;
/** Someone who has not been out of sight is who they were, whatever passes in front of them. */
const MAX_CLOTHING_COST_IN_VIEW = 1.5;
/** A doubtful box this much inside a tracked person is a part of them, and starts no track. */
const PART_SHARE = 0.8;
/** Leaves a track unmatched sooner than break a good pair to match it. */
const UNMATCHED_COST = 3;

type Cost = (track: Track, sighting: Candidate) => number;

function clearCost(time: number): Cost {
  return (track, { box, clothing }) => {
    const expected = track.expectedAt(time);
    const hidden = Math.abs(time - track.lastSeen);
    const height = Math.max(expected[3], box[3]);
    const reach = height * (REACH_HEIGHTS + REACH_HEIGHTS_PER_SECOND * hidden);
    const apart = distance(centreOf(expected), centreOf(box)) / reach;
    const growth = Math.abs(Math.log(box[3] / expected[3]));
    if (!(apart < 1 && growth < Math.log(MAX_SIZE_RATIO))) {
      return UNMATCHED_COST;
    }
    const unlike = clothingDifference(track.clothing, clothing) / CLOTHING_LEVELS;
    const looks = hidden > BLINK_SECONDS ? unlike : Math.min(unlike, MAX_CLOTHING_COST_IN_VIEW);
    return 1 - overlap(expected, box) + apart + growth + looks;
  };
}

function faintCost(time: number): Cost {
  return (track, { box }) => {
    const shared = overlap(track.expectedAt(time), box);
    return shared >= FAINT_OVERLAP ? 1 - shared : UNMATCHED_COST;
  };
}

/** Follows people from frame to frame, by where they were heading and what they wear. */
export class Tracker {
  tracks: Track[] = [];
  /** How many tracks have been confirmed. */
  count = 0;
  #time = Number.NaN;
  #size: Size | undefined;

  /** Keeps the tracks through a change of resolution, or of stream. */
  fitTo({ width, height }: Size): void {
    const before = this.#size ?? { width, height };
    this.#size = { width, height };
    if (width === before.width && height === before.height) {
      return;
    }
    for (const track of this.tracks) {
      track.stretch(width / before.width, height / before.height);
    }
  }

  /** Takes one frame's sightings, and returns the tracks seen in it. */
  update(sightings: Sighting[], frame: Frame, time: number, lessons: Lessons): Track[] {
    this.tracks = this.tracks.filter((track) => this.#mayReturn(track, frame, time));
    const seen = new Set<Track>();
    const match = (tracks: Track[], offered: Candidate[], cost: Cost) => {
      const unseen = tracks.filter((track) => !seen.has(track));
      const pairs = pair(unseen, offered, cost);
      for (const [sighting, track] of pairs) {
        track.update(sighting, time);
        seen.add(track);
      }
      return offered.filter((sighting) => !pairs.has(sighting));
    };
    const confirmed = this.tracks.filter((track) => track.number);
    const unconfirmed = this.tracks.filter((track) => !track.number);
    const candidates = sightings.map((one) => ({
      ...one,
      lessons,
      clothing: clothingOf(frame, one.box),
    }));
    const clear = candidates.filter(({ score }) => score >= PERSON_SCORE);
    const faint = candidates.filter(({ score }) => score < PERSON_SCORE);

    const unclaimed = match(confirmed, clear, clearCost(time));
    const strangers = match(unconfirmed, apartFrom(seen, unclaimed), clearCost(time));
    const justSeen = this.tracks.filter(
      (track) => track.lastSeen === this.#time && time - track.lastClear <= FAINT_SECONDS,
    );
    match(justSeen, apartFrom(seen, faint), faintCost(time));
    for (const sighting of apartFrom(seen, strangers)) {
      const track = new Track(sighting, time);
      this.tracks.push(track);
      seen.add(track);
    }
    for (const track of seen) {
      if (!track.number && track.isConvincing) {
        track.number = ++this.count;
      }
    }
    this.#time = time;
    return [...seen];
  }

  #mayReturn(track: Track, { width, height }: Frame, time: number): boolean {
    const hidden = Math.abs(time - track.lastSeen);
    // A track seen in the frame before is kept even when overload has stretched the step.
    if (hidden <= BLINK_SECONDS || track.lastSeen === this.#time) {
      return hidden <= LOST_SECONDS;
    }
    // Whoever comes in where someone has just walked out is another person.
    const hasLeft = shareInside(track.expectedAt(time), [0, 0, width, height]) < LEFT_SHARE;
    return track.number !== undefined && hidden <= LOST_SECONDS && !hasLeft;
  }
}

function apartFrom(tracks: Set<Track>, sightings: Candidate[]): Candidate[] {
  const boxes = [...tracks].map((track) => track.box);
  return sightings.filter(({ box, score }) =>
    boxes.every((whole) => score >= SURE_PERSON_SCORE || shareInside(box, whole) < PART_SHARE),
  );
}

function pair(tracks: Track[], sightings: Candidate[], cost: Cost): Map<Candidate, Track> {
  const pairs = new Map<Candidate, Track>();
  if (tracks.length === 0 || sightings.length === 0) {
    return pairs;
  }
  const costs = tracks.map((track) =>
    sightings.map((sighting) => Math.min(UNMATCHED_COST, cost(track, sighting))),
  );
  for (const [row, column] of munkres(costs)) {
    const [track, sighting] = [tracks[row], sightings[column]];
    if (track && sighting && costs[row]?.[column] !== UNMATCHED_COST) {
      pairs.set(sighting, track);
    }
  }
  return pairs;
}
