import { counted } from '@banksman/domain';
import { type Scores, scoreSet } from '../eval/score.ts';
import { measuresOf } from '../eval/tables.ts';
import { loadVision, type ModelOptions } from '../offline-vision.ts';
import type { LabelledSet } from '../sets/labelled-set.ts';
import { percent, tableText } from '../table.ts';

/** Two trainings on the same pictures differ by about this much. */
const NOISE = 0.02;

function headlines({ classes, verdicts }: Scores) {
  const precisions = classes.flatMap(({ name, ap50 }) =>
    ap50 === null ? [] : { name: `${name} AP50`, share: ap50, higherIsBetter: true },
  );
  return [...precisions, ...measuresOf(verdicts)];
}

/** Prints the installed models against a new one, and returns the measures on which it is worse. */
export async function compare(file: string, set: LabelledSet, { dataDir }: ModelOptions) {
  const score = async (model: string[]) =>
    headlines(await scoreSet(await loadVision({ dataDir, model }), set, true));
  const [before, after] = [await score([]), await score([file])];
  const changes = before.map(({ name, share, higherIsBetter }, index) => {
    const now = after[index]?.share ?? 0;
    const gain = higherIsBetter ? now - share : share - now;
    const note = Math.abs(gain) <= NOISE ? '' : gain > 0 ? 'better' : 'worse';
    return { name, share, now, note };
  });
  const heading = [`On ${counted(set.pictures.length, 'picture')}`, 'in use', 'new', ''];
  const rows = changes.map(({ name, share, now, note }) => [
    name,
    percent(share),
    percent(now),
    note,
  ]);
  console.log(tableText({ heading, rows }));
  return changes.filter(({ note }) => note === 'worse').map(({ name }) => name);
}
