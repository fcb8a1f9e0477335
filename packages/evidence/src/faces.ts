import { type Analyse, type Box, type Frame, type Sighting, shareInside } from '@banksman/domain';
import { pixelate } from '@banksman/pictures';

/** Someone whom the detector misses for a moment is blurred where they were, and will be. */
const CARRY_SECONDS = 0.5;
/** Few enough to a job that the cameras' frames do not wait long behind them. */
const FRAMES_AT_ONCE = 3;
const HELMET_CHANCE = 0.5;
/** Of a helmeted head, this share from the top is the shell. */
const SHELL_SHARE = 0.4;
/** The gear network's head box is believed only in a box that is this likely to be a person. */
const SURE_SCORE = 0.35;

interface Found {
  frame: Frame;
  faces: Box[];
  helmets: Box[];
}

function grown([x, y, width, height]: Box, share: number): Box {
  const margin = share * Math.max(width, height);
  return [x - margin, y - margin, width + 2 * margin, height + 2 * margin];
}

/** Where a head is on anyone who stands, or who is cut off below. */
function topOf([x, y, width, height]: Box): Box {
  const side = Math.min(height, Math.max(0.2 * height, 0.6 * width));
  const across = Math.max(0.8 * width, 0.24 * height);
  return [x + (width - across) / 2, y - 0.15 * side, across, 1.15 * side];
}

function facesOf({ box, head, score, chances }: Sighting): Box[] {
  const { worn = 0, missing = 0 } = chances?.helmet ?? {};
  if (!head) {
    return [topOf(box)];
  }
  const isSure = score >= SURE_SCORE && worn + missing > 0.8;
  return isSure ? [grown(head, 0.35)] : [grown(head, 0.25), topOf(box)];
}

function helmetOf({ head, score, chances }: Sighting): Box[] {
  const isWorn = score >= SURE_SCORE && (chances?.helmet?.worn ?? 0) >= HELMET_CHANCE;
  return head && isWorn ? [[head[0], head[1], head[2], SHELL_SHARE * head[3]]] : [];
}

async function find(frame: Frame, analyse: Analyse): Promise<Found> {
  const people = await analyse(frame, { heads: true });
  return { frame, faces: people.flatMap(facesOf), helmets: people.flatMap(helmetOf) };
}

function blurred({ frame, faces, helmets }: Found, neighbours: Found[]): Frame {
  const hidden = [...faces];
  for (const face of neighbours.flatMap((one) => one.faces)) {
    if (hidden.every((known) => shareInside(face, known) < 0.4)) {
      hidden.push(face);
    }
  }
  return pixelate(frame, hidden, helmets);
}

/** A copy with every face blurred, and every helmet left as it is. */
export async function blurFaces(frame: Frame, analyse: Analyse): Promise<Frame> {
  return blurred(await find(frame, analyse), []);
}

async function* findInEach(frames: AsyncIterable<Frame>, analyse: Analyse) {
  const batch: Promise<Found>[] = [];
  let last: { frame: Frame; found: Promise<Found> } | undefined;
  for await (const frame of frames) {
    // A gap in a recording is one black frame, over and over.
    last = last?.frame === frame ? last : { frame, found: find(frame, analyse) };
    last.found.catch(() => {});
    if (batch.push(last.found) >= FRAMES_AT_ONCE) {
      yield* await Promise.all(batch.splice(0));
    }
  }
  yield* await Promise.all(batch);
}

/** The same for a video, in which people are looked for on every frame. */
export async function* blurFacesInVideo(
  frames: AsyncIterable<Frame>,
  fps: number,
  analyse: Analyse,
): AsyncGenerator<Frame> {
  const reach = Math.ceil(CARRY_SECONDS * fps);
  const behind: Found[] = [];
  const ahead: Found[] = [];
  function* release(keep: number) {
    for (const found of ahead.slice(0, Math.max(0, ahead.length - keep))) {
      ahead.shift();
      const nearestFirst = Array.from({ length: reach }, (_, step) => [behind[step], ahead[step]]);
      yield blurred(
        found,
        nearestFirst.flat().filter((one) => one !== undefined),
      );
      behind.unshift(found);
      behind.splice(reach);
    }
  }
  for await (const found of findInEach(frames, analyse)) {
    ahead.push(found);
    yield* release(reach);
  }
  yield* release(0);
}
