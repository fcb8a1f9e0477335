import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Box, ITEMS, labelsOf, scaleBox } from '@banksman/domain';
import { encodeJpeg } from '@banksman/pictures';
import { emptySite, figureSprite, place } from './canvas.ts';
import { armbandBox, CHEST_BOX, figureBox, HEAD_BOX, type Outfit } from './figure.ts';
import { Random } from './random.ts';
import { heightAt, PALETTE } from './scenes.ts';

const PICTURES = 120;
const FIGURES_PER_PICTURE = 4;
/** Keeps the training layouts apart from those of the demo's scenes. */
const FIRST_SEED = 1000;
const CLASSES = ['person', ...labelsOf(ITEMS)];

function randomOutfit(random: Random): Outfit {
  const overalls = random.pick([null, random.pick(PALETTE.overalls)]);
  return {
    helmet: random.pick([null, random.pick(PALETTE.helmet)]),
    vest: random.pick([null, random.pick(PALETTE.vest)]),
    shirt: overalls ?? random.pick(PALETTE.shirt),
    trousers: overalls ?? random.pick(PALETTE.trousers),
    overalls: overalls !== null,
    armband: random.pick([true, false, false]),
    skin: random.pick(PALETTE.skin),
    hair: random.pick(PALETTE.hair),
  };
}

/** Writes rendered figures as a COCO set, with its labels in `train.json`. */
export async function writeTrainingSet(folder: string): Promise<void> {
  await mkdir(join(folder, 'images'), { recursive: true });
  const images: object[] = [];
  const annotations: object[] = [];
  for (let id = 1; id <= PICTURES; id++) {
    const random = new Random(FIRST_SEED + id);
    const frame = await emptySite(FIRST_SEED + id);
    for (let slot = 0; slot < FIGURES_PER_PICTURE; slot++) {
      const outfit = randomOutfit(random);
      const stride = random.between(0, 1);
      const lane = random.between(270, 520);
      const height = heightAt(lane) * random.between(0.85, 1.2);
      const x = ((slot + random.between(0.2, 0.8)) * frame.width) / FIGURES_PER_PICTURE;
      const facing = random.pick([1, -1]);
      const sprite = await figureSprite(outfit, stride, height, facing);
      place(frame, sprite, x, lane - height);
      const parts: [string, Box][] = [
        ['person', figureBox(stride)],
        [outfit.helmet ? 'helmet' : 'no_helmet', HEAD_BOX],
        [outfit.vest ? 'vest' : 'no_vest', CHEST_BOX],
        [outfit.overalls ? 'workwear' : 'wrong_workwear', CHEST_BOX],
      ];
      if (outfit.armband) {
        const [left, top, width, length] = armbandBox(stride);
        parts.push(['armband', [facing > 0 ? left : -left - width, top, width, length]]);
      }
      for (const [name, units] of parts) {
        const [left, top, ...size] = scaleBox(units, height / 100);
        annotations.push({
          id: annotations.length + 1,
          image_id: id,
          category_id: CLASSES.indexOf(name) + 1,
          bbox: [x + left, lane - height + top, ...size],
        });
      }
    }
    const file = `images/${id}.jpg`;
    await writeFile(join(folder, file), await encodeJpeg(frame));
    images.push({ id, file_name: file, width: frame.width, height: frame.height });
  }
  const categories = CLASSES.map((name, index) => ({ id: index + 1, name }));
  await writeFile(join(folder, 'train.json'), JSON.stringify({ images, annotations, categories }));
}
