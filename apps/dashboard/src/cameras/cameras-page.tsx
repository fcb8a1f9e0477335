import { type Camera, demandsOf, zonesInForce } from '@banksman/domain';
import { useQuery } from '@tanstack/react-query';
import { Cctv, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { RemoveDialog } from '../parts/remove-dialog.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { camerasQuery } from '../server/queries.ts';
import { useRole } from '../server/role.ts';
import { AddCamera } from './add-camera.tsx';
import { CameraStatus, DemoTag } from './camera-status.tsx';
import { DEMAND_NAMES, RulesDialog } from './rules-dialog.tsx';
import './cameras.css';

/** Such as "Helmet, Vest, Workwear (Blue overalls)". */
function rulesInWords({ zones }: Camera): string {
  const demands = zonesInForce(zones).flatMap((zone) => [...demandsOf(zone)]);
  const words = demands.map(
    ([demand, { uniforms }]) =>
      DEMAND_NAMES[demand] + (uniforms.length > 0 ? ` (${uniforms.join(', ')})` : ''),
  );
  return [...new Set(words)].join(', ');
}

function CameraRow({ camera }: { camera: Camera }) {
  const isAdmin = useRole() === 'admin';
  const [ruling, setRuling] = useState(false);
  const [removing, setRemoving] = useState(false);
  return (
    <li>
      <div>
        <strong>{camera.name}</strong> <DemoTag demo={camera.demo} />
        <small>
          {camera.url}
          {camera.width && ` · ${camera.width}×${camera.height}`}
        </small>
        <small>Rules: {rulesInWords(camera)}</small>
        {camera.problem && <p className="caution">{camera.problem}</p>}
      </div>
      <CameraStatus camera={camera} />
      {isAdmin && (
        <button
          type="button"
          aria-label={`Rules of ${camera.name}`}
          onClick={() => setRuling(true)}
        >
          Rules
        </button>
      )}
      {ruling && <RulesDialog camera={camera} onClose={() => setRuling(false)} />}
      {isAdmin && (
        <button
          type="button"
          className="plain"
          aria-label={`Remove ${camera.name}`}
          onClick={() => setRemoving(true)}
        >
          <Trash2 size={17} />
        </button>
      )}
      {removing && (
        <RemoveDialog
          list="cameras"
          item={camera}
          action="Remove"
          onClose={() => setRemoving(false)}
        >
          Banksman stops watching this camera. Its violations are kept.
        </RemoveDialog>
      )}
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
