import type { Export } from '@banksman/domain';
import { useMutation } from '@tanstack/react-query';
import { Download, Trash2 } from 'lucide-react';
import { IconButton } from '../parts/buttons.tsx';
import { Problem } from '../parts/states.tsx';
import { TaskState } from '../parts/task-state.tsx';
import { refresh } from '../server/changes.ts';
import { request } from '../server/request.ts';
import { useRole } from '../server/role.ts';
import { lengthOf, shortTime } from '../violations/times.ts';

export function useExport() {
  return useMutation({
    mutationFn: (what: object) => request<Export>('POST', '/exports', what),
    onSuccess: () => refresh('exports'),
  });
}

export function ExportList({ exports }: { exports: Export[] }) {
  const mayRemove = useRole() !== 'viewer';
  const remove = useMutation({
    mutationFn: (id: string) => request('DELETE', `/exports/${id}`),
    onSuccess: () => refresh('exports'),
  });
  return (
    exports.length > 0 && (
      <ul className="panel rows" aria-label="Exports">
        {exports.map((one) => (
          <li key={one.id}>
            <div className="grows">
              {shortTime(one.from)}, {lengthOf(one.from, one.to)}
              <small>Faces {one.faces}</small>
              <TaskState task={one} doing="Exporting" />
              {remove.variables === one.id && <Problem error={remove.error} />}
            </div>
            {one.fileUrl && (
              <a className="button" href={one.fileUrl}>
                <Download size={16} /> Download
              </a>
            )}
            {mayRemove && (
              <IconButton
                icon={Trash2}
                label="Delete this export"
                onClick={() => remove.mutate(one.id)}
              />
            )}
          </li>
        ))}
      </ul>
    )
  );
}
