import { type Camera, instantOf, MAX_EXPORT_SECONDS, type Span } from '@banksman/domain';
import { useQuery } from '@tanstack/react-query';
import { Crosshair } from 'lucide-react';
import { ExportList, useExport } from '../exports/export-list.tsx';
import { IconButton } from '../parts/buttons.tsx';
import { Field, Form, type Values } from '../parts/form.tsx';
import { exportsQuery, sitesQuery } from '../server/queries.ts';
import { useRole } from '../server/role.ts';

/** As a `datetime-local` field holds it. */
function onOwnClock(time: number): string {
  return instantOf(time - 60 * new Date(time * 1000).getTimezoneOffset()).slice(0, 19);
}

interface Props {
  camera: Camera;
  range: Span;
  cursor: number;
  onChange(range: Span): void;
}

export function ExportRange({ camera, range, cursor, onChange }: Props) {
  const role = useRole();
  const site = useQuery(sitesQuery).data?.find(({ id }) => id === camera.siteId);
  const exports = useQuery(exportsQuery).data?.filter(({ cameraId }) => cameraId === camera.id);
  const start = useExport();
  const mutate = ({ shown }: Values) => {
    const span = { from: instantOf(range.from), to: instantOf(range.to) };
    start.mutate({ cameraId: camera.id, ...span, faces: shown ? 'shown' : 'blurred' });
  };
  const end = (name: keyof Span, label: string) => (
    <div className="row ends">
      <Field
        label={label}
        type="datetime-local"
        step={1}
        value={onOwnClock(range[name])}
        onChange={({ target }) =>
          target.value && onChange({ ...range, [name]: Date.parse(target.value) / 1000 })
        }
      />
      <IconButton
        icon={Crosshair}
        label={`${label} at the time shown`}
        onClick={() => onChange({ ...range, [name]: Math.round(cursor) })}
      />
    </div>
  );
  return (
    <div className="stack">
      {role !== 'viewer' && (
        <div className="panel padded">
          <Form action="Export this range" mutation={{ ...start, mutate }}>
            {end('from', 'Start')}
            {end('to', 'End')}
            {role === 'admin' && !site?.blurEvidence && (
              <label>
                <input type="checkbox" name="shown" /> Leave faces unblurred
              </label>
            )}
            <small>
              Up to {MAX_EXPORT_SECONDS / 60} minutes, by this computer's clock. An export is kept
              for a day.
            </small>
          </Form>
        </div>
      )}
      <ExportList exports={exports ?? []} />
    </div>
  );
}
