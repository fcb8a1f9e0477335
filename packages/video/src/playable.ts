import type { Packet } from './matroska.ts';

/** Baseline, Main and High. */
const BROWSER_PROFILES = [66, 77, 100];
const SEQUENCE_PARAMETERS = 7;

/**
 * Whether any browser plays what follows this keyframe, once it is put in an MP4. It must be common
 * H.264, and still of the size and profile that the camera gave at the start.
 */
export function isPlayable({ format: { codec, settings }, data }: Packet): boolean {
  if (codec !== 'H.264' || !BROWSER_PROFILES.includes(settings[1] ?? 0)) {
    return false;
  }
  for (let at = 0; at + 4 < data.length; at += 4 + data.readUInt32BE(at)) {
    const unit = data.subarray(at + 4, at + 4 + data.readUInt32BE(at));
    if (((unit[0] ?? 0) & 0x1f) === SEQUENCE_PARAMETERS && !settings.includes(unit)) {
      return false;
    }
  }
  return true;
}
