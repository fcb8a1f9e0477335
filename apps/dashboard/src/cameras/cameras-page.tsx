import type { Camera } from '@banksman/domain';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Cctv, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Dialog } from '../parts/dialog.tsx';
import { Form } from '../parts/form.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { refresh } from '../server/changes.ts';
import { camerasQuery } from '../server/queries.ts';
import { request } from '../server/request.ts';
import { AddCamera, useIsAdmin } from './add-camera.tsx';
import { CameraStatus, DemoTag } from './camera-status.tsx';
import './cameras.css';

function RemoveCameraDialog({ camera, onClose }: { camera: Camera; onClose(): void }) {
  const remove = useMutation({
    mutationFn: () => request('DELETE', `/cameras/${camera.id}`),
    onSuccess: () => refresh('cameras'),
  });
  return (
    <Dialog title={`Remove ${camera.name}?`} onClose={onClose}>
      <Form action="Remove" mutation={{ ...remove, mutate: () => remove.mutate() }}>
        <p>Banksman stops watching this camera. Its violations are kept.</p>
      </Form>
    </Dialog>
  );
}

function CameraRow({ camera }: { camera: Camera }) {
  const [removing, setRemoving] = useState(false);
  return (
    <li>
      <div>
        <strong>{camera.name}</strong> <DemoTag demo={camera.demo} />
        <small>
          {camera.url}
          {camera.width && ` · ${camera.width}×${camera.height}`}
        </small>
        {camera.problem && <p className="caution">{camera.problem}</p>}
      </div>
      <CameraStatus camera={camera} />
      {useIsAdmin() && (
        <button
          type="button"
          className="plain"
          aria-label={`Remove ${camera.name}`}
          onClick={() => setRemoving(true)}
        >
          <Trash2 size={17} />
        </button>
      )}
      {removing && <RemoveCameraDialog camera={camera} onClose={() => setRemoving(false)} />}
    </li>
  );
}

export function NoCameras({ children }: { children?: ReactNode }) {
  return (
    <Empty icon={Cctv} title="No cameras yet">
      <p>Add a camera by its RTSP URL, or start Banksman with --demo to try simulated ones.</p>
      {children}
    </Empty>
  );
}

export function CamerasPage() {
  return (
    <main className="page">
      <header>
        <h1>Cameras</h1>
        <AddCamera />
      </header>
      <Loaded query={useQuery(camerasQuery)} what="the cameras">
        {(cameras) =>
          cameras.length === 0 ? (
            <NoCameras />
          ) : (
            <ul className="panel camera-list">
              {cameras.map((camera) => (
                <CameraRow key={camera.id} camera={camera} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </main>
  );
}
