import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { findProgram } from '@banksman/service';
import { locateFfmpeg } from '@banksman/video';
import getPort from 'get-port';
import { end, untilListening } from './processes.ts';

const TOOLS = resolve(import.meta.dirname, '../../.tools');

export const MEDIAMTX = findProgram(join(TOOLS, 'mediamtx/bin/mediamtx'), 'mediamtx');

if (!MEDIAMTX) {
  console.warn('Skipping the tests against an independent RTSP server: mediamtx is not installed.');
}

export async function startRedis(folder) {
  const port = await getPort({ host: '127.0.0.1' });
  const words = ['--bind', '127.0.0.1', '--port', port, '--dir', folder, '--appendonly', 'yes'];
  const child = spawn('redis-server', words.map(String), { stdio: 'ignore' });
  await untilListening(port);
  return { url: `redis://127.0.0.1:${port}`, close: () => end(child) };
}

/**
 * An independent RTSP server on loopback, behind digest or basic authentication. It plays each video
 * once, from when it is first asked for, after a pause of two seconds in which the reader joins. A
 * video given as `{ loop: file }` is sent as it is, over and over.
 */
export async function startMediamtx(folder, videos, login, method = 'digest') {
  const port = await getPort({ host: '127.0.0.1' });
  const ffmpeg = await locateFfmpeg();
  const once = (file) =>
    `-i "${file}" -an -vf tpad=start_duration=2:start_mode=clone,realtime -c:v libx264 -preset ultrafast -tune zerolatency -crf 20 -g 7`;
  const play = (video) =>
    [
      `${ffmpeg} -v error`,
      video.loop ? `-re -stream_loop -1 -i "${video.loop}" -c copy` : once(video),
      `-f rtsp -rtsp_transport tcp rtsp://publisher:publisher@127.0.0.1:${port}/$MTX_PATH`,
    ].join(' ');
  // The server takes a password with any character in it only as a hash, which digests cannot use.
  const hashed = `sha256:${createHash('sha256').update(login.pass).digest('base64')}`;
  const off = ['rtmp', 'hls', 'webrtc', 'srt', 'api', 'metrics', 'pprof', 'playback'];
  const settings = {
    ...Object.fromEntries(off.map((name) => [name, false])),
    rtspAddress: `127.0.0.1:${port}`,
    rtspTransports: ['tcp'],
    rtspAuthMethods: [method],
    writeTimeout: '90s',
    readTimeout: '90s',
    writeQueueSize: 8192,
    authInternalUsers: [
      { user: 'publisher', pass: 'publisher', permissions: [{ action: 'publish' }] },
      {
        user: login.user,
        pass: method === 'basic' ? hashed : login.pass,
        permissions: [{ action: 'read' }],
      },
    ],
    paths: Object.fromEntries(
      Object.entries(videos).map(([name, file]) => [name, { runOnDemand: play(file) }]),
    ),
  };
  const file = join(folder, `mediamtx-${port}.yml`);
  writeFileSync(file, JSON.stringify(settings));
  const child = spawn(MEDIAMTX, [file], { cwd: folder, stdio: 'ignore' });
  await untilListening(port);
  // Asked politely, it sometimes never stops. Its publishers end when their connections do.
  return { address: `127.0.0.1:${port}`, close: () => end(child, 'SIGKILL') };
}
