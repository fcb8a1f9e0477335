import { type Database, replaceEvidence, takeEvidenceToBlur } from '@banksman/db';
import {
  type Archive,
  dayOf,
  QUALITIES,
  renderVideo,
  type Scratch,
  saveMedia,
} from '@banksman/evidence';

interface Means {
  sql: Database;
  media: string;
  archive: Archive;
  scratch: Scratch;
  signal: AbortSignal;
}

/** Replaces the stored evidence of sites that want it blurred, one violation after another. */
export async function blurStoredEvidence({ sql, media, archive, scratch, signal }: Means) {
  while (!signal.aborted) {
    const evidence = await takeEvidenceToBlur(sql);
    if (!evidence) {
      return;
    }
    const name = `${dayOf(evidence.seen.from)}/${evidence.id}`;
    const showing = evidence.blurredClip ? undefined : await archive.clip(evidence, true);
    const clip = showing ? `${name}.mp4` : evidence.blurredClip;
    if (showing && clip) {
      await scratch.keep(clip, (file) =>
        renderVideo(file, showing.footage, showing.treatment, QUALITIES.playback, () =>
          signal.throwIfAborted(),
        ),
      );
    }
    const jpeg = await archive.snapshot(evidence, true);
    const snapshot = `${name}-${Math.round(evidence.snapshotAt * 1000)}.jpg`;
    if (jpeg) {
      await saveMedia(media, snapshot, jpeg);
    }
    await replaceEvidence(sql, evidence, { snapshot: jpeg ? snapshot : null, clip });
  }
}
