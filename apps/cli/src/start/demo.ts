import { parse, resolve } from 'node:path';
import type { Demo } from '@banksman/db';
import { MAX_NAME_LENGTH, messageOf, UserError } from '@banksman/domain';
import type { DataFolder } from '@banksman/service';
import { renderScene, SCENES } from '@banksman/simulator';
import { openVideo, type VideoFile } from '@banksman/video';
import { filesIn } from '../user-files.ts';

const VIDEO_ENDINGS = /\.(mp4|m4v|mov|mkv|webm|avi|ts|mts|mpe?g|wmv|flv|dav|h26[45])$/i;
const MAX_VIDEOS = 64;

export type DemoVideo = Demo & { name: string; video: VideoFile };

export function simulatedVideos(folder: DataFolder): Promise<DemoVideo[]> {
  return Promise.all(
    SCENES.map(async (scene) => ({
      name: scene.name,
      demo: 'simulated',
      source: scene.name,
      zones: scene.zones,
      video: await openVideo(await renderScene(scene, folder.demo)),
    })),
  );
}

/** The user's own videos. One that cannot be played gets a line, and the others still run. */
export async function recordedVideos(path: string): Promise<DemoVideo[]> {
  const files = await filesIn(path, VIDEO_ENDINGS, 'videos');
  if (files.length > MAX_VIDEOS) {
    throw new UserError(
      `${path} holds ${files.length} videos. --demo plays at most ${MAX_VIDEOS}.`,
    );
  }
  const videos: DemoVideo[] = [];
  const problems: string[] = [];
  for (const file of files) {
    const name = parse(file).name.slice(0, MAX_NAME_LENGTH);
    await openVideo(file).then(
      (video) => videos.push({ name, demo: 'recording', source: resolve(file), video }),
      (error) => problems.push(messageOf(error)),
    );
  }
  if (videos.length === 0) {
    throw new UserError(problems.join(' '));
  }
  for (const problem of problems) {
    console.error(`${problem} It is left out.`);
  }
  return videos;
}
