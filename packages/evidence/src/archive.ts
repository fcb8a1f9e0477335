import { copyFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Database, type Evidence, privacyOf } from '@banksman/db';
import { type Analyse, clipSpan, MAX_SEARCH_SIDE, type Span } from '@banksman/domain';
import { readPicture } from '@banksman/pictures';
import { type Footage, fileFootage } from './footage.ts';
import { recordedFootage } from './recording.ts';
import { renderPicture, type Treatment } from './render.ts';

/** Footage, with what must be hidden in it. */
export interface Showing {
  footage: Footage;
  treatment: Treatment;
}

/**
 * The one way to the recordings and evidence, which brings their masks and blurring with them.
 * `blur` asks for faces to be blurred even if the site does not.
 */
export class Archive {
  readonly #sql: Database;
  readonly #media: string;
  readonly #analyse: Analyse;

  constructor(sql: Database, media: string, analyse: Analyse) {
    this.#sql = sql;
    this.#media = media;
    this.#analyse = analyse;
  }

  async treatment(cameraId: string, span: Span, blur: boolean): Promise<Treatment> {
    const { masks = [], blurEvidence } = (await privacyOf(this.#sql, cameraId, span)) ?? {};
    return { masks, findFaces: blur || blurEvidence ? this.#analyse : undefined };
  }

  async recording(cameraId: string, span: Span, blur = false): Promise<Showing | undefined> {
    const footage = await recordedFootage(this.#sql, this.#media, cameraId, span);
    return footage && { footage, treatment: await this.treatment(cameraId, span, blur) };
  }

  async clip(evidence: Evidence, blur = false): Promise<Showing | undefined> {
    const { cameraId, seen, blurredClip } = evidence;
    if (!blurredClip) {
      return evidence.clipSpan ? this.recording(cameraId, evidence.clipSpan, blur) : undefined;
    }
    const { masks } = await this.treatment(cameraId, clipSpan(seen.from, seen.to), false);
    const file = join(this.#media, blurredClip);
    const footage = {
      ...(await fileFootage(file)),
      copyTo: (path: string) => copyFile(file, path),
    };
    return { footage, treatment: { masks, findFaces: undefined } };
  }

  /** As a JPEG. */
  async snapshot(evidence: Evidence, blur = false): Promise<Buffer | undefined> {
    const { cameraId, snapshot, snapshotAt: at, snapshotBlurred } = evidence;
    const stored = snapshot && (await readFile(join(this.#media, snapshot)).catch(() => undefined));
    if (!stored) {
      return undefined;
    }
    const treatment = await this.treatment(cameraId, { from: at, to: at }, blur);
    const findFaces = snapshotBlurred ? undefined : treatment.findFaces;
    return treatment.masks.length === 0 && !findFaces
      ? stored
      : renderPicture(await readPicture(stored, MAX_SEARCH_SIDE), { ...treatment, findFaces });
  }
}
