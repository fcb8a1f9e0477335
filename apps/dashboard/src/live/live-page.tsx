import { useQuery } from '@tanstack/react-query';
import type { CSSProperties } from 'react';
import { AddCamera } from '../cameras/camera-dialog.tsx';
import { NoCameras } from '../cameras/cameras-page.tsx';
import { Loaded } from '../parts/states.tsx';
import { camerasQuery, openViolationsQuery, recentViolationsQuery } from '../server/queries.ts';
import { ViolationList } from '../violations/violation-list.tsx';
import { FaultList } from './fault-list.tsx';
import { Tile } from './tile.tsx';
import './live.css';

const MAX_COLUMNS = 4;

export function LivePage() {
  const open = useQuery(openViolationsQuery).data ?? [];
  const alerting = new Set(open.map(({ cameraId }) => cameraId));
  return (
    <main className="live">
      <div>
        <Loaded query={useQuery(camerasQuery)} what="the cameras">
          {(cameras) => {
            const columns = Math.min(MAX_COLUMNS, Math.ceil(Math.sqrt(cameras.length)));
            return cameras.length === 0 ? (
              <NoCameras>
                <AddCamera />
              </NoCameras>
            ) : (
              <div className="wall" style={{ '--columns': columns } as CSSProperties}>
                {cameras.map((camera) => (
                  <Tile key={camera.id} camera={camera} inViolation={alerting.has(camera.id)} />
                ))}
              </div>
            );
          }}
        </Loaded>
      </div>
      <aside aria-label="Latest violations">
        <FaultList />
        <h2>
          Latest violations{' '}
          {open.length > 0 && <span className="alert">{open.length} ongoing</span>}
        </h2>
        <Loaded query={useQuery(recentViolationsQuery)} what="the violations">
          {(violations) => <ViolationList violations={violations} />}
        </Loaded>
      </aside>
    </main>
  );
}
