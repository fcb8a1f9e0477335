import { type Database, evidenceOf } from '@banksman/db';
import { UserError } from '@banksman/domain';
import { type Archive, QUALITIES, renderVideo, type Scratch } from '@banksman/evidence';
import type { Work } from './tasks.ts';

/** Writes a violation's clip, or a range of a camera's recording, to a file that can be handed on. */
export function exporting(sql: Database, archive: Archive, scratch: Scratch): Work<'export'> {
  return async ({ path, cameraId, violationId, request }, onProgress) => {
    const blur = request.faces === 'blurred';
    const evidence = violationId ? await evidenceOf(sql, violationId) : undefined;
    const showing = evidence
      ? await archive.clip(evidence, blur)
      : await archive.recording(cameraId ?? '', request, blur);
    if (!showing) {
      throw new UserError('The recording of that time has been deleted.');
    }
    const { footage, treatment } = showing;
    const quality = treatment.findFaces ? QUALITIES.blurred : QUALITIES.full;
    await scratch.keep(path, (file) => renderVideo(file, footage, treatment, quality, onProgress));
    return { result: null, problem: null };
  };
}
