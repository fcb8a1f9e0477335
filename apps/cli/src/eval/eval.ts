import { writeFile } from 'node:fs/promises';
import { counted } from '@banksman/domain';
import { loadVision, type ModelOptions } from '../offline-vision.ts';
import { readValidationSet } from '../sets/read-set.ts';
import { tableText } from '../table.ts';
import { checkOutput } from '../user-files.ts';
import { type Scores, scoreSet } from './score.ts';
import { tablesOf } from './tables.ts';

interface Options extends ModelOptions {
  json?: boolean;
  html?: string;
  quick?: boolean;
  class?: string[];
}

function jsonReport(
  file: string,
  { pictures, classes, verdicts, conditions, calibration }: Scores,
) {
  return {
    file,
    pictures,
    ap50: Object.fromEntries(classes.map(({ name, ap50 }) => [name, ap50])),
    classes: Object.fromEntries(
      classes.map(({ name, precisions: _, ...scores }) => [name, scores]),
    ),
    verdicts,
    conditions,
    calibration,
  };
}

export async function evaluate(file: string, options: Options): Promise<void> {
  if (options.html) {
    await checkOutput(options.html, [file]);
  }
  const set = await readValidationSet(file, options.class);
  const scores = await scoreSet(await loadVision(options), set, options.quick ?? false);
  const title = `${file}: ${counted(scores.pictures, 'picture')}`;
  console.log(
    options.json
      ? JSON.stringify(jsonReport(file, scores))
      : [title, ...tablesOf(scores).map((table) => tableText(table))].join('\n\n'),
  );
  if (options.html) {
    const { htmlReport } = await import('./html-report.tsx');
    await writeFile(options.html, await htmlReport(title, scores));
  }
}
