import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { areasOf, overlap } from '@banksman/domain';
import { jsonOf } from './command.ts';
import { ffmpeg } from './ffmpeg.ts';
import { PETS, PETS_FPS, PETS_SIZE, readMot, readTruth } from './pets.ts';

const SLACK_FRAMES = 4;
const SAME_PERSON_OVERLAP = 0.3;

const box = (left, top, right, bottom) => [
  [left, top],
  [right, top],
  [right, bottom],
  [left, bottom],
];
const ZONES = Object.entries({
  Crossing: box(0.35, 0.4, 0.65, 0.7),
  Left: box(0, 0.45, 0.3, 0.8),
  Right: box(0.7, 0.45, 1, 0.8),
  Strip: box(0.62, 0.3, 0.68, 0.9),
}).map(([name, polygon]) => ({ name, polygon, rules: [{ type: 'no_entry' }] }));

export function noEntryZones(folder) {
  const file = join(folder, 'no-entry.json');
  writeFileSync(file, JSON.stringify({ zones: ZONES }));
  return file;
}

const isIn = (zone, row) => areasOf(row.box, [zone], PETS_SIZE).length > 0;

/** Each unbroken run of frames in which a labelled person's feet are in the zone. */
function staysIn(zone, truth) {
  const stays = [];
  const inside = truth.filter((row) => isIn(zone, row));
  for (const row of inside.sort((a, b) => a.id - b.id || a.frame - b.frame)) {
    const last = stays.at(-1)?.at(-1);
    if (last?.id !== row.id || last.frame !== row.frame - 1) {
      stays.push([]);
    }
    stays.at(-1).push(row);
  }
  return stays;
}

/**
 * An entry is caught if, during that stay, a track on that person is in the zone with an intrusion
 * open. An intrusion is false if no labelled person is in the zone at any time in it.
 */
export function intrusionScores({ violations, mot }) {
  const truth = readTruth().filter(({ score }) => score);
  const tracks = readMot(mot);
  const frameOf = (seconds) => seconds * PETS_FPS + 1;
  const results = ZONES.map((zone) => {
    const raised = violations.filter((one) => one.kind === 'intrusion' && one.zone === zone.name);
    const holds = (violation, frame) =>
      frame >= frameOf(violation.start) - SLACK_FRAMES &&
      frame <= frameOf(violation.end) + SLACK_FRAMES;
    const alerted = tracks.filter(
      (row) =>
        isIn(zone, row) && raised.some((one) => one.track === row.id && holds(one, row.frame)),
    );
    const isCaught = (stay) =>
      stay.some((person) =>
        alerted.some(
          (row) =>
            Math.abs(row.frame - person.frame) <= SLACK_FRAMES &&
            overlap(row.box, person.box) >= SAME_PERSON_OVERLAP,
        ),
      );
    const stays = staysIn(zone, truth);
    const untrue = raised.filter((one) => !stays.flat().some(({ frame }) => holds(one, frame)));
    return { stays, missed: stays.filter((stay) => !isCaught(stay)), raised, untrue };
  });
  const all = (key) => results.flatMap((result) => result[key]);
  return {
    entries: all('stays').length,
    caught: 1 - all('missed').length / all('stays').length,
    missedFrames: all('missed').map((stay) => stay.length),
    intrusions: all('raised').length,
    falseIntrusions: all('untrue').length,
  };
}

export async function intrusionsInGrey(folder) {
  const [grey, mot] = [join(folder, 'grey.mp4'), join(folder, 'grey.txt')];
  await ffmpeg('-i', PETS, '-vf', 'hue=s=0', '-preset', 'ultrafast', '-crf', '18', grey);
  const { violations } = await jsonOf('scan', grey, '--zones', noEntryZones(folder), '--mot', mot);
  return intrusionScores({ violations, mot });
}
