import { writeFile } from 'node:fs/promises';
import { clock, findingsOf, scaleBox, sourceScale, UserError } from '@banksman/domain';
import { annotate, atFullSize } from '@banksman/pictures';
import { Watch } from '@banksman/tracking';
import { frameStep, openVideo, readVideo, writeVideo } from '@banksman/video';
import { loadVision, type ModelOptions } from '../offline-vision.ts';
import { Progress } from '../progress.ts';
import { checkOutput } from '../user-files.ts';
import { MotTable } from './mot.ts';
import { summaryOf } from './report.ts';
import { rulesOf, zonesFor } from './zones.ts';

const ANNOTATED_SIDE = 1280;

interface Options extends ModelOptions {
  json?: boolean;
  require?: string;
  zones?: string;
  start?: string;
  timeZone?: string;
  mot?: string;
  annotate?: string;
}

async function checkOutputs(file: string, { zones, mot, annotate }: Options): Promise<void> {
  if (annotate && !/\.(mp4|mov|mkv)$/i.test(annotate)) {
    throw new UserError('The name given to --annotate must end in .mp4, .mov or .mkv.');
  }
  for (const output of [mot, annotate].filter((path) => path !== undefined)) {
    await checkOutput(output, zones ? [file, zones] : [file]);
  }
}

export async function scan(file: string, options: Options): Promise<void> {
  const zones = await zonesFor(options);
  await checkOutputs(file, options);
  const [video, vision] = await Promise.all([openVideo(file), loadVision(options)]);
  const fps = video.fps / frameStep(video);
  const watch = new Watch(
    await rulesOf(zones, vision.embedder, options),
    atFullSize(vision.analyse),
  );
  const mot = options.mot ? new MotTable() : undefined;
  const progress = new Progress();
  const damage: UserError[] = [];
  let reached = 0;

  async function* annotatedFrames() {
    for await (const frame of readVideo(video, (error) => damage.push(error))) {
      await watch.step(frame, frame.time);
      mot?.add(frame.index, watch.people);
      reached = frame.reached;
      progress.show(`${clock(frame.time)} scanned`, video.seconds && frame.time / video.seconds);
      if (options.annotate) {
        const inFrame = watch.people.map((person) => ({
          ...person,
          box: scaleBox(person.box, 1 / sourceScale(frame)),
        }));
        yield await annotate(frame, inFrame, ANNOTATED_SIDE);
      }
    }
  }

  try {
    // Without --annotate nothing is yielded, so the first `next` runs the whole scan.
    await (options.annotate
      ? writeVideo(options.annotate, fps, annotatedFrames())
      : annotatedFrames().next());
  } finally {
    progress.clear();
  }
  if (options.mot && mot) {
    await writeFile(options.mot, mot.lines());
  }
  const result = {
    file,
    seconds: reached,
    tracks: watch.trackCount,
    violations: findingsOf(watch.drain().breaches),
  };
  console.log(options.json ? JSON.stringify(result) : summaryOf(result));
  for (const { message } of damage) {
    console.error(`${message} The result covers only that part.`);
    process.exitCode = 1;
  }
}
