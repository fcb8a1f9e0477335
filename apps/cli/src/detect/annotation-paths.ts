import { mkdir } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { UserError } from '@banksman/domain';
import { checkOutput } from '../user-files.ts';

/** Where each picture's annotated copy goes: to the file named, or into the folder named. */
export async function annotationPaths(files: string[], target: string): Promise<string[]> {
  if (/\.(jpe?g|png|webp)$/i.test(target)) {
    if (files.length > 1) {
      throw new UserError(`There are ${files.length} pictures, so --annotate needs a folder.`);
    }
    await checkOutput(target, files);
    return [target];
  }
  await mkdir(target, { recursive: true });
  const uses = new Map<string, number>();
  return files.map((file) => {
    const { name } = parse(file);
    const use = (uses.get(name.toLowerCase()) ?? 0) + 1;
    uses.set(name.toLowerCase(), use);
    return join(target, `${name}.annotated${use > 1 ? `-${use}` : ''}.jpg`);
  });
}
