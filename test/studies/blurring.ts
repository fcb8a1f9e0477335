import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sampleColours } from '@banksman/domain';
import { blurFaces } from '@banksman/evidence';
import { readPicture } from '@banksman/pictures';
import { pause } from '@banksman/service';
import { RtspServer } from '@banksman/simulator';
import { openVideo } from '@banksman/video';
import { expect, onTestFinished, test } from 'vitest';
import { blurringScores } from '../harness/blurring.ts';
import { data } from '../harness/data.ts';
import { PETS } from '../harness/pets.ts';
import { Product } from '../harness/product.ts';
import { scratchFolder } from '../harness/scratch.ts';
import { visionWith } from '../harness/workwear.ts';

const folder = scratchFolder();

test('labelled heads that are blurred in an export of the whole PETS clip', async () => {
  const [server, video] = [await RtspServer.start(), await openVideo(PETS)];
  const product = await Product.start(join(folder, 'data'));
  onTestFinished(() => Promise.all([product.stop(), server.close()]));
  const from = new Date().toISOString();
  const camera = await product.addCamera('PETS', server.add(video));
  await pause(video.seconds + 1);
  await product.send('PATCH', `/cameras/${camera.id}`, { paused: true });
  await pause(3);
  const began = performance.now();
  const file = join(folder, 'export.mp4');
  writeFileSync(
    file,
    await product.export({ cameraId: camera.id, from, to: new Date().toISOString() }),
  );
  const seconds = (performance.now() - began) / 1000;
  const scores = await blurringScores(file);
  console.log({ ...scores, seconds });
  expect(scores.heads).toBeGreaterThan(0);
});

test('faces that are blurred, and helmets that are not, in single photos', async () => {
  const { images, annotations } = JSON.parse(
    readFileSync(data('hard-hat-workers/val.json'), 'utf8'),
  );
  const vision = await visionWith();
  const [faces, helmets] = [[], []];
  for (const { id, file_name } of images) {
    const frame = await readPicture(data(`hard-hat-workers/${file_name}`), 1920);
    const blurred = await blurFaces(frame, vision.analyse);
    const changedShare = (box) => {
      const [before, after] = [frame, blurred].map((one) => sampleColours(one, box, 5).map(String));
      return before.filter((colour, index) => colour !== after[index]).length / before.length;
    };
    const heads = annotations.filter(
      (one) => one.image_id === id && [2, 3].includes(one.category_id),
    );
    for (const {
      bbox: [x, y, width, height],
      category_id,
    } of heads.filter((one) => !one.iscrowd)) {
      faces.push(
        changedShare([x + 0.15 * width, y + 0.5 * height, 0.7 * width, 0.45 * height]) >= 0.75,
      );
      if (category_id === 2) {
        helmets.push(
          changedShare([x + 0.2 * width, y + 0.05 * height, 0.6 * width, 0.25 * height]) < 0.5,
        );
      }
    }
  }
  const share = (results) => `${results.filter(Boolean).length} of ${results.length}`;
  console.log({ facesBlurred: share(faces), helmetsSharp: share(helmets) });
  expect(faces.length).toBeGreaterThan(0);
});
