import {
  capitalised,
  clipSpan,
  instantOf,
  KIND_NAMES,
  secondsOf,
  type Violation,
} from '@banksman/domain';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Download, Film, History, Pin, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import { ExportList, useExport } from '../exports/export-list.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { RemoveDialog } from '../parts/remove-dialog.tsx';
import { Problem } from '../parts/states.tsx';
import { refresh } from '../server/changes.ts';
import { camerasQuery, exportsQuery } from '../server/queries.ts';
import { queryOf, request } from '../server/request.ts';
import { useRole } from '../server/role.ts';
import { EvidenceView } from './evidence.tsx';
import { durationOf, fullTime } from './times.ts';

interface Props {
  violation: Violation;
  onClose(): void;
}

function Actions({ violation, onClose }: Props) {
  const { id, cameraId, pinned, snapshotUrl, clipUrl } = violation;
  const role = useRole();
  const [erasing, setErasing] = useState(false);
  const pin = useMutation({
    mutationFn: () => request('PATCH', `/violations/${id}`, { pinned: !pinned }),
    onSuccess: () => refresh('violations'),
  });
  const start = useExport();
  const exports = useQuery(exportsQuery).data?.filter((one) => one.id === start.data?.id);
  const isRegistered = useQuery(camerasQuery).data?.some((camera) => camera.id === cameraId);
  const began = secondsOf(violation.startedAt);
  const at = instantOf(clipSpan(began, began).from);
  return (
    <>
      <div className="row">
        {role !== 'viewer' && (
          <button
            type="button"
            aria-pressed={pinned}
            title="Keep it, whatever the retention"
            onClick={() => pin.mutate()}
          >
            <Pin size={16} /> Pin
          </button>
        )}
        {snapshotUrl && (
          <a className="button" href={`${snapshotUrl}/export`} title="With faces blurred">
            <Download size={16} /> Export snapshot
          </a>
        )}
        {clipUrl && role !== 'viewer' && (
          <button
            type="button"
            title="With faces blurred"
            disabled={start.isPending}
            onClick={() => start.mutate({ violationId: id })}
          >
            <Film size={16} /> Export clip
          </button>
        )}
        {isRegistered && (
          <Link className="button" href={`/cameras/${cameraId}/recording${queryOf({ at })}`}>
            <History size={16} /> Recording
          </Link>
        )}
        {role === 'admin' && (
          <button type="button" disabled={pinned} onClick={() => setErasing(true)}>
            <Trash2 size={16} /> Erase
          </button>
        )}
      </div>
      <Problem error={pin.error ?? start.error} />
      <ExportList exports={exports ?? []} />
      {erasing && (
        <RemoveDialog
          list="violations"
          item={{ id, name: 'this violation' }}
          action="Erase"
          onClose={() => setErasing(false)}
          onRemoved={onClose}
        >
          It goes for good, with its snapshot and clip. The compliance figures stay as they are, and
          the camera's recording stays until it expires.
        </RemoveDialog>
      )}
    </>
  );
}

export function ViolationDialog({ violation, onClose }: Props) {
  const facts = {
    Camera: violation.cameraName + (violation.simulated ? ' (simulated)' : ''),
    Zone: violation.zone,
    Severity: capitalised(violation.severity),
    Started: fullTime(violation.startedAt),
    Duration: durationOf(violation),
  };
  return (
    <Dialog title={KIND_NAMES[violation.kind]} wide onClose={onClose}>
      <EvidenceView shown={violation} place={violation.cameraName} />
      <dl className="facts">
        {Object.entries(facts).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <Actions violation={violation} onClose={onClose} />
    </Dialog>
  );
}
