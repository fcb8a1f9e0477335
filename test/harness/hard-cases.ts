import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { data, readLabels } from './data.ts';

export const VALIDATION_SETS = ['hard-hat-workers', 'construction-safety', 'site-clutter'];

export function readValidation(set) {
  const coco = JSON.parse(readFileSync(data(`${set}/val.json`), 'utf8'));
  const images = coco.images.map((image) => ({
    ...image,
    file_name: data(`${set}/${image.file_name}`),
  }));
  return { ...coco, images };
}

/** The people of `labels/hard-cases.csv` as a COCO file, each in their group, among the others. */
export function hardCases(folder) {
  const rows = readLabels('hard-cases');
  const [images, annotations] = [[], []];
  for (const set of VALIDATION_SETS) {
    const coco = readValidation(set);
    const caseOf = ({ id }) => rows.find((row) => row[0] === set && row[1] === String(id));
    const used = new Set(coco.annotations.filter(caseOf).map(({ image_id }) => image_id));
    for (const image of coco.images.filter(({ id }) => used.has(id))) {
      images.push({ ...image, id: `${set} ${image.id}` });
    }
    for (const person of coco.annotations.filter(
      (one) => one.category_id === 1 && used.has(one.image_id),
    )) {
      const [, , item, state, group] = caseOf(person) ?? [];
      const attributes = group ? { [item]: state, group } : {};
      annotations.push({ ...person, image_id: `${set} ${person.image_id}`, attributes });
    }
  }
  const file = join(folder, 'hard-cases.json');
  writeFileSync(
    file,
    JSON.stringify({ images, annotations, categories: [{ id: 1, name: 'person' }] }),
  );
  return file;
}
