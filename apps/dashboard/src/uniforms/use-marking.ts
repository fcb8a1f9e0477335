import type { Mark, Marked, OfferedCrop } from '@banksman/domain';
import { useMutation } from '@tanstack/react-query';
import { queryClient, uniformsQuery } from '../server/queries.ts';
import { request } from '../server/request.ts';

export type MarkChange = { cropId: string; mark: Mark | null } | 'undo';

function send(uniformId: string, change: MarkChange): Promise<Marked> {
  if (change === 'undo') {
    return request('POST', `/uniforms/${uniformId}/undo`);
  }
  const { cropId, mark } = change;
  const path = `/uniforms/${uniformId}/marks/${cropId}`;
  return mark ? request('PUT', path, { mark }) : request('DELETE', path);
}

/** Changes marks in the order of the clicks. The crops on screen keep their places. */
export function useMarking(uniformId: string) {
  return useMutation({
    scope: { id: uniformId },
    mutationFn: (change: MarkChange) => send(uniformId, change),
    onSuccess: ({ cropId, mark, uniform }) => {
      queryClient.setQueriesData<OfferedCrop[]>({ queryKey: ['crops', uniformId] }, (crops) =>
        crops?.map((crop) => (crop.id === cropId ? { ...crop, mark } : crop)),
      );
      queryClient.setQueryData(uniformsQuery.queryKey, (uniforms) =>
        uniforms?.map((one) => (one.id === uniformId ? uniform : one)),
      );
    },
  });
}
