import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { locateFfmpeg } from '@banksman/video';

export async function ffmpeg(...words) {
  await promisify(execFile)(await locateFfmpeg(), ['-v', 'error', '-y', ...words]);
}
