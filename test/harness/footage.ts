import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MAIN_GATE, renderScene } from '@banksman/simulator';
import { ffmpeg } from './ffmpeg.ts';

export const H264 = ['-c:v', 'libx264', '-preset', 'ultrafast', '-pix_fmt', 'yuv420p', '-g', '10'];
export const H265 = [
  '-c:v',
  'libx265',
  '-preset',
  'ultrafast',
  '-x265-params',
  'keyint=10:open-gop=0:log-level=none',
];
/** What RTP can carry of JPEG. */
export const MJPEG = [
  '-c:v',
  'mjpeg',
  '-huffman',
  'default',
  '-force_duplicated_matrix',
  '1',
  '-pix_fmt',
  'yuvj420p',
  '-q:v',
  '5',
];

/** Eight seconds in which someone without a helmet crosses the picture. */
export function bareHead(folder) {
  return renderScene(
    { ...MAIN_GATE, seconds: 8, walkers: [{ ...MAIN_GATE.walkers[1], enters: 0 }] },
    folder,
  );
}

export function emptySite(folder) {
  return renderScene({ ...MAIN_GATE, seconds: 2, walkers: [] }, folder);
}

/** Returns the path of what ffmpeg makes from these arguments. */
export async function made(folder, name, ...words) {
  await ffmpeg(...words, join(folder, name));
  return join(folder, name);
}

/** One stream whose size changes in the middle, from 16:9 to a squeezed 4:3. */
export async function resized(folder, source) {
  const halves = [
    await made(folder, 'a.ts', '-i', source, '-t', '4', '-s', '960x540', ...H264),
    await made(
      folder,
      'b.ts',
      '-ss',
      '4',
      '-i',
      source,
      '-s',
      '640x480',
      ...H264,
      '-output_ts_offset',
      '4',
    ),
  ];
  writeFileSync(
    join(folder, 'resized.ts'),
    Buffer.concat(halves.map((half) => readFileSync(half))),
  );
  return join(folder, 'resized.ts');
}

/** A minute of an empty site, as a sub stream with sensor noise. */
export async function quietSite(folder) {
  const looped = ['-stream_loop', '29', '-i', await emptySite(folder)];
  const noisy = ['-vf', 'scale=640:360,noise=alls=3:allf=t'];
  return made(folder, 'quiet-site.mp4', ...looped, ...noisy, ...H264, '-g', '20');
}
