import { type Camera, zonesInForce } from '@banksman/domain';
import { useMutation } from '@tanstack/react-query';
import { History, Pause, Pencil, Pentagon, Play, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import { IconButton } from '../parts/buttons.tsx';
import { RemoveDialog } from '../parts/remove-dialog.tsx';
import { Problem } from '../parts/states.tsx';
import { refresh } from '../server/changes.ts';
import { request } from '../server/request.ts';
import { useRole } from '../server/role.ts';
import { draftOf, inWords } from '../zones/draft.ts';
import { CameraDialog } from './camera-dialog.tsx';
import { CameraNotices, CameraReadings } from './camera-health.tsx';
import { CameraStatus, DemoTag } from './camera-status.tsx';

export function CameraRow({ camera }: { camera: Camera }) {
  const { id, name } = camera;
  const isPaused = camera.status === 'paused';
  const [dialog, setDialog] = useState<'edit' | 'remove'>();
  const close = () => setDialog(undefined);
  const pause = useMutation({
    mutationFn: () => request('PATCH', `/cameras/${id}`, { paused: !isPaused }),
    onSuccess: () => refresh('cameras'),
  });
  return (
    <li aria-label={name}>
      <div className="grows">
        <div className="row">
          <strong>{name}</strong> <DemoTag demo={camera.demo} /> <CameraStatus camera={camera} />
        </div>
        <small>{camera.url}</small>
        <small>Rules: {inWords(zonesInForce(camera.zones).map(draftOf))}</small>
        <CameraReadings camera={camera} />
        <CameraNotices camera={camera} />
        <Problem error={pause.error} />
      </div>
      <Link
        href={`/cameras/${id}/recording`}
        className="button"
        aria-label={`Recording of ${name}`}
      >
        <History size={16} /> Recording
      </Link>
      {useRole() === 'admin' && (
        <div className="row">
          <Link href={`/cameras/${id}/zones`} className="button" aria-label={`Zones of ${name}`}>
            <Pentagon size={16} /> Zones
          </Link>
          <IconButton icon={Pencil} label={`Edit ${name}`} onClick={() => setDialog('edit')} />
          <IconButton
            icon={isPaused ? Play : Pause}
            label={`${isPaused ? 'Resume' : 'Pause'} ${name}`}
            onClick={() => pause.mutate()}
          />
          <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => setDialog('remove')} />
        </div>
      )}
      {dialog === 'edit' && <CameraDialog camera={camera} onClose={close} />}
      {dialog === 'remove' && (
        <RemoveDialog list="cameras" item={camera} action="Remove" onClose={close}>
          Banksman stops watching this camera. Its violations are kept.
        </RemoveDialog>
      )}
    </li>
  );
}
