import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readPicture, toFrame, toSharp } from '@banksman/pictures';
import { blanknessOf, outliner, View } from '@banksman/tracking';
import { openVideo, readVideo } from '@banksman/video';
import { expect, test } from 'vitest';
import { data } from '../harness/data.ts';

const outlineOf = outliner([]);

function isChanged(before, after) {
  const view = new View(outlineOf(before));
  view.see(outlineOf(after), 0);
  view.see(outlineOf(after), 60);
  return view.changedAt !== undefined;
}

function part(frame, right, down, share = 0.85) {
  const [width, height] = [frame.width, frame.height].map((side) => Math.round(side * share));
  const [left, top] = [frame.width * right, frame.height * down].map(Math.round);
  return toFrame(toSharp(frame).extract({ left, top, width, height }));
}

const lorry = ({ width, height }) =>
  Buffer.from(`<svg width="${width}" height="${height}"><rect width="50%" height="100%" fill="#ccc"/>
    <path d="M0 0L${width / 2} ${height}M0 ${height}L${width / 2} 0" stroke="#222" stroke-width="20"/></svg>`);

const BLANKINGS = {
  'blank as it is': (picture) => picture,
  'blank at a sixth of the light': (picture) => picture.linear(1 / 6),
  'blank when smeared': (picture) => picture.blur(40),
};

const CHANGES = {
  'a third as bright': async (frame) => toFrame(toSharp(await part(frame, 0, 0)).linear(0.33)),
  'grey and blurred': async (frame) =>
    toFrame(
      toSharp(await part(frame, 0, 0))
        .modulate({ saturation: 0 })
        .blur(3),
    ),
  'half hidden': async (frame) => {
    const whole = await part(frame, 0, 0);
    return toFrame(toSharp(whole).composite([{ input: lorry(whole) }]));
  },
  'shaken by 0.5%': (frame) => part(frame, 0.005, 0.005),
  'panned by 3%': (frame) => part(frame, 0.03, 0),
  'panned by 10%': (frame) => part(frame, 0.1, 0),
  'tilted by 5%': (frame) => part(frame, 0, 0.05),
};

test('how often frames of raised cameras count as blank, or as a changed view', async () => {
  const folder = data('cctv-people');
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.webp'));
  const counts = Object.fromEntries(
    [...Object.keys(BLANKINGS), ...Object.keys(CHANGES)].map((name) => [name, 0]),
  );
  for (const file of files) {
    const frame = await readPicture(join(folder, file), 640);
    const before = await part(frame, 0, 0);
    for (const [name, change] of Object.entries(BLANKINGS)) {
      counts[name] += Number(
        Boolean(blanknessOf(outlineOf(await toFrame(change(toSharp(frame)))))),
      );
    }
    for (const [name, change] of Object.entries(CHANGES)) {
      counts[name] += Number(isChanged(before, await change(frame)));
    }
  }
  console.log(`Of ${files.length} frames:`, counts);
  expect(files.length).toBeGreaterThan(0);
});

test.each(['worker-zone', 'one-by-one', 'store-aisle', 'cars', 'pets09-s2l1'])(
  'blank frames and changes of view in %s',
  async (name) => {
    const view = new View();
    const counts = { frames: 0, blank: 0, changed: 0 };
    for await (const frame of readVideo(await openVideo(data(`video/${name}.mp4`)), () => {})) {
      const outline = outlineOf(frame);
      view.see(outline, frame.time);
      counts.frames += 1;
      counts.blank += Number(Boolean(blanknessOf(outline)));
      counts.changed += Number(view.changedAt !== undefined);
    }
    console.log(name, counts);
    expect(counts.frames).toBeGreaterThan(0);
  },
);
