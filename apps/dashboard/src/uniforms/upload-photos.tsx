import { MAX_UPLOAD_MEGABYTES, messageOf } from '@banksman/domain';
import { useMutation } from '@tanstack/react-query';
import { FileButton } from '../parts/buttons.tsx';
import { request } from '../server/request.ts';

/** One photo that fails does not stop the others. */
async function upload(files: File[]): Promise<void> {
  const problems: string[] = [];
  for (const file of files) {
    if (file.size > MAX_UPLOAD_MEGABYTES * 1e6) {
      problems.push(`${file.name} is larger than ${MAX_UPLOAD_MEGABYTES} MB.`);
      continue;
    }
    await request('POST', '/crops', file).catch((error) =>
      problems.push(`${file.name}: ${messageOf(error)}`),
    );
  }
  if (problems.length > 0) {
    throw new Error(problems.join(' '));
  }
}

export function useUpload(onSettled: () => unknown) {
  return useMutation({ mutationFn: upload, onSettled });
}

export function UploadPhotos({ uploading }: { uploading: ReturnType<typeof useUpload> }) {
  return (
    <FileButton
      accept="image/jpeg,image/png,image/webp,image/avif,image/tiff,image/gif"
      multiple
      disabled={uploading.isPending}
      onFiles={uploading.mutate}
    >
      {uploading.isPending ? 'Uploading…' : 'Upload photos'}
    </FileButton>
  );
}
