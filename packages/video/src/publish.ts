import { h264Options } from './encode.ts';
import { runFfmpeg } from './ffmpeg.ts';
import { fileInput, type VideoFile } from './video-file.ts';

/** Sends a video to an RTSP server in real time, over and over, until the signal aborts. */
export async function publishLoop(
  video: VideoFile,
  url: string,
  signal: AbortSignal,
): Promise<void> {
  const { input, inputOptions } = fileInput(video.path);
  // RTP carries no rotation, and a raw stream, which has no length, has no timestamps to copy.
  const copyable = ['h264', 'hevc'].includes(video.codec) && !video.rotated && video.seconds;
  await runFfmpeg({
    input,
    inputOptions: [...inputOptions, '-re', '-stream_loop', '-1'],
    output: url,
    outputOptions: [
      ...['-map', '0:V:0', ...(copyable ? ['-c', 'copy'] : h264Options(video.fps))],
      ...['-f', 'rtsp', '-rtsp_transport', 'tcp'],
    ],
    signal,
  });
}
