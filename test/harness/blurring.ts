import { execFileSync } from 'node:child_process';
import { locateFfmpeg } from '@banksman/video';
import { PETS, PETS_SIZE, readTruth } from './pets.ts';

const { width, height } = PETS_SIZE;
/** Encoding alone leaves a head's fine detail far more alike than this. */
const MAX_LIKENESS = 0.5;

async function greyFrames(file) {
  const words = ['-v', 'error', '-i', file, '-fps_mode', 'passthrough'];
  const bytes = execFileSync(
    await locateFfmpeg(),
    [...words, '-f', 'rawvideo', '-pix_fmt', 'gray', '-'],
    {
      maxBuffer: 2 ** 30,
    },
  );
  return Array.from({ length: bytes.length / (width * height) }, (_, index) =>
    bytes.subarray(index * width * height, (index + 1) * width * height),
  );
}

function unlikeness(a, b) {
  let sum = 0;
  for (let at = 0; at < a.length; at += 53) {
    sum += (a[at] - b[at]) ** 2;
  }
  return sum;
}

/** How far the fine detail within a box is the same in two frames, from -1 to 1. */
function likeness(a, b, [left, top, across, down]) {
  const detail = (frame, at) =>
    4 * frame[at] - frame[at - 1] - frame[at + 1] - frame[at - width] - frame[at + width];
  let [shared, inA, inB] = [0, 0, 0];
  for (let y = Math.max(1, Math.round(top)); y < Math.min(height - 1, top + down); y++) {
    for (let x = Math.max(1, Math.round(left)); x < Math.min(width - 1, left + across); x++) {
      const [one, other] = [detail(a, y * width + x), detail(b, y * width + x)];
      shared += one * other;
      inA += one ** 2;
      inB += other ** 2;
    }
  }
  return inA ? shared / Math.sqrt(inA * inB + 1) : undefined;
}

/**
 * Finds each frame of an export in the PETS clip, and compares the labelled heads: the middle half of
 * the top seventh of each person's box. The legs, which must not be blurred, are the control.
 */
export async function blurringScores(file) {
  const [source, exported] = [await greyFrames(PETS), await greyFrames(file)];
  const truth = readTruth();
  let index = 0;
  const people = exported.flatMap((frame) => {
    const near = Array.from({ length: 20 }, (_, step) => (index + step) % source.length);
    const distances = near.map((one) => unlikeness(source[one], frame));
    index = near[distances.indexOf(Math.min(...distances))];
    return truth
      .filter((row) => row.frame === index + 1)
      .map(({ box: [x, y, across, down] }) => {
        const part = (from) => [x + across / 4, y + from * down, across / 2, down / 7];
        const [head, legs] = [0, 0.6].map((from) => likeness(source[index], frame, part(from)));
        return { head, legs };
      })
      .filter(({ head }) => head !== undefined);
  });
  const share = (part) => people.filter((one) => one[part] < MAX_LIKENESS).length / people.length;
  return { heads: people.length, blurred: share('head'), legsBlurred: share('legs') };
}
