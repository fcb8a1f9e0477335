import {
  type Analyse,
  type Box,
  type Frame,
  type Sighting,
  shareInside,
  verdictOf,
} from '@banksman/domain';
import { pixelate } from '@banksman/pictures';

/** Someone whom the detector misses for a moment is blurred where they were, and will be. */
const CARRY_SECONDS = 0.5;
/** Few enough to a job that the cameras' frames do not wait long behind them. */
const FRAMES_AT_ONCE = 3;
/** Of a helmeted head, this share from the top is the shell. */
const SHELL_SHARE = 0.4;
/** A face that is this much inside another frame's is the same one, seen again. */
const SAME_SHARE = 0.6;

interface Found {
  frame: Frame;
  faces: Box[];
  helmets: Box[];
}

function helmetOf({ head, chances }: Sighting): Box[] {
  const isWorn = chances?.helmet && verdictOf('helmet', chances.helmet) === 'worn';
  return head && isWorn ? [[head[0], head[1], head[2], SHELL_SHARE * head[3]]] : [];
}

async function find(frame: Frame, analyse: Analyse): Promise<Found> {
  const heads = await analyse(frame, { heads: true });
  return { frame, faces: heads.map(({ box }) => box), helmets: heads.flatMap(helmetOf) };
}

function blurred({ frame, faces, helmets }: Found, neighbours: Found[]): Frame {
  const hidden = [...faces];
  for (const face of neighbours.flatMap((one) => one.faces)) {
    if (hidden.every((known) => shareInside(face, known) < SAME_SHARE)) {
      hidden.push(face);
    }
  }
  return pixelate(frame, hidden, helmets);
}

/** A copy with faces blurred, and the helmets that are plain to see left as they are. */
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
