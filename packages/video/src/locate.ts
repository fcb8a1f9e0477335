import { UserError } from '@banksman/domain';
import { findProgram, MissingProgram, type Program } from '@banksman/service';

const FFMPEG: Program = {
  name: 'ffmpeg',
  packages: { 'apt-get': ['ffmpeg'], dnf: ['ffmpeg-free'], brew: ['ffmpeg'] },
};

/** ffmpeg-static is optional: its install fails without internet. */
async function bundledFfmpeg(): Promise<string | undefined> {
  const name = 'ffmpeg-static';
  const bundle = await import(name).catch(() => undefined);
  return bundle?.default ? findProgram(bundle.default) : undefined;
}

/** The ffmpeg named by `FFMPEG_BIN`, else the machine's, else that of ffmpeg-static. */
export async function locateFfmpeg(): Promise<string> {
  const named = process.env.FFMPEG_BIN;
  const path = named ? findProgram(named) : (findProgram('ffmpeg') ?? (await bundledFfmpeg()));
  if (path) {
    return path;
  }
  throw named
    ? new UserError(`FFMPEG_BIN is ${named}, which is not a program. Correct it or unset it.`)
    : new MissingProgram(FFMPEG);
}
