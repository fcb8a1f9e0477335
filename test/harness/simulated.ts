import { RtspServer, renderScene } from '@banksman/simulator';
import { openVideo } from '@banksman/video';

/** A scene on a loopback RTSP camera. `plays` gathers the times at which it started from 0. */
export async function simulatedCamera(scene, folder, port = 0) {
  const video = await openVideo(await renderScene(scene, folder));
  const server = await RtspServer.start(port);
  const plays = [];
  server.on('play', () => plays.push(Date.now() / 1000));
  return { url: server.add(video, 'scene'), plays, close: () => server.close() };
}
