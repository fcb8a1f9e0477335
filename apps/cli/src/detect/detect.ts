import { counted, UserError } from '@banksman/domain';
import { annotate, readPicture, writePicture } from '@banksman/pictures';
import { type JudgedPerson, MAX_PHOTO_SIDE } from '@banksman/vision';
import { loadVision, type ModelOptions } from '../offline-vision.ts';
import { Progress } from '../progress.ts';
import { filesIn, PICTURE_ENDINGS } from '../user-files.ts';
import { annotationPaths } from './annotation-paths.ts';
import { headCount, jsonReport } from './report.ts';

const ANNOTATED_SIDE = 2560;

interface Options extends ModelOptions {
  json?: boolean;
  minScore: number;
  annotate?: string;
}

/** A picture that cannot be read is reported and fails the command, and the rest are still done. */
export async function detect(paths: string[], options: Options): Promise<void> {
  const listings = paths.map((path) => filesIn(path, PICTURE_ENDINGS, 'pictures'));
  const files = (await Promise.all(listings)).flat();
  const outputs = options.annotate ? await annotationPaths(files, options.annotate) : [];
  const vision = await loadVision(options);
  const progress = new Progress();
  const everyone: Pick<JudgedPerson, 'box' | 'verdicts'>[][] = [];
  for (const [index, file] of files.entries()) {
    try {
      const frame = await readPicture(file, MAX_PHOTO_SIDE);
      // Only the JSON tells of clothes.
      const people = await vision.inPhoto(frame, options.minScore, options.json ? 0 : Infinity);
      const output = outputs[index];
      if (output) {
        const checked = people.map(({ box, verdicts: { helmet, vest } }) => ({
          box,
          checks: { helmet, vest },
        }));
        await writePicture(output, await annotate(frame, checked, ANNOTATED_SIDE));
      }
      everyone.push(people.map(({ box, verdicts }) => ({ box, verdicts })));
      progress.clear();
      console.log(
        options.json
          ? JSON.stringify(jsonReport(file, frame, people))
          : `${file}: ${headCount(people)}`,
      );
    } catch (error) {
      if (!(error instanceof UserError)) {
        throw error;
      }
      progress.clear();
      console.error(error.message);
      process.exitCode = 1;
    }
    progress.show(`${index + 1} of ${files.length} pictures`, (index + 1) / files.length);
  }
  progress.clear();
  if (!options.json && everyone.length > 1) {
    console.log(`\n${counted(everyone.length, 'picture')}: ${headCount(everyone.flat())}`);
  }
}
