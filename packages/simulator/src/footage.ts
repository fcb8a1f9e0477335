import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Frame } from '@banksman/domain';
import { writeVideo } from '@banksman/video';
import { drawBackdrop } from './backdrop.ts';
import { copyOf, emptySite, figureSprite, makeSprite, place } from './canvas.ts';
import { drawFigure } from './figure.ts';
import { heightAt, positionAt, type Scene } from './scenes.ts';

const FPS = 10;
const FRAMES_PER_STRIDE = 11;

/** The word SIMULATED as strokes, so that it shows on a machine with no fonts. */
const LABEL = `<rect width="158" height="30" rx="4" opacity=".7"/>
  <path transform="translate(12 8)" fill="none" stroke="#fff" stroke-width="2.2"
    stroke-linejoin="round" d="M10 0H0V7H10V14H0 M17 -1V15 M24 15V0L30 9L36 0V15 M43 -1V14H53V-1
    M60 -1V14H69 M73 15L79 0L85 15M75 10H83 M87 0H99M93 0V15 M114 0H104V14H114M104 7H112
    M120 0H126Q132 0 132 7T126 14H120Z"/>`;

async function* renderFrames(scene: Scene): AsyncGenerator<Frame> {
  const site = await emptySite(scene.seed);
  place(site, await makeSprite(LABEL, [0, 0, 158, 30]), 12, 12);
  const farthestFirst = scene.walkers.toSorted((a, b) => a.lane - b.lane);
  const cast = await Promise.all(
    farthestFirst.map(async (walker) => {
      const poses = Array.from({ length: FRAMES_PER_STRIDE }, (_, pose) =>
        figureSprite(walker.outfit, pose / FRAMES_PER_STRIDE, heightAt(walker.lane), walker.facing),
      );
      return { walker, poses: await Promise.all(poses) };
    }),
  );
  for (let index = 0; index < scene.seconds * FPS; index++) {
    const frame = copyOf(site);
    for (const { walker, poses } of cast) {
      const pose = poses[index % FRAMES_PER_STRIDE];
      if (pose) {
        place(frame, pose, positionAt(walker, index / FPS), walker.lane - heightAt(walker.lane));
      }
    }
    yield frame;
  }
}

/** Renders a scene to a video in the folder, unless it is there already. Returns its path. */
export async function renderScene(scene: Scene, folder: string): Promise<string> {
  const figures = scene.walkers.map((walker) => drawFigure(walker.outfit, 0));
  const content = JSON.stringify([scene, figures, drawBackdrop(scene.seed)]);
  const path = join(
    folder,
    `${createHash('sha256').update(content).digest('hex').slice(0, 16)}.mp4`,
  );
  if (!existsSync(path)) {
    await mkdir(folder, { recursive: true });
    await writeVideo(path, FPS, renderFrames(scene));
  }
  return path;
}
