import type { Camera } from '@banksman/domain';
import { useQuery } from '@tanstack/react-query';
import { Cctv, Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { Empty, Loaded } from '../parts/states.tsx';
import { camerasQuery, sitesQuery } from '../server/queries.ts';
import { useRole } from '../server/role.ts';
import { AddCamera } from './camera-dialog.tsx';
import { CameraRow } from './camera-row.tsx';
import { ImportCameras } from './import-cameras.tsx';
import './cameras.css';

/** Rates change all the time, and are not announced. */
const READINGS_MILLISECONDS = 5000;

export function NoCameras({ children }: { children?: ReactNode }) {
  return (
    <Empty icon={Cctv} title="No cameras yet">
      <p>
        Add a camera or import a list of them, or start Banksman with --demo to try simulated ones.
      </p>
      {children}
    </Empty>
  );
}

function BySite({ cameras }: { cameras: Camera[] }) {
  const sites = useQuery(sitesQuery).data ?? [];
  return [...new Set(cameras.map(({ siteId }) => siteId))].map((siteId) => (
    <section key={siteId} className="stack">
      {sites.length > 1 && <h2>{sites.find(({ id }) => id === siteId)?.name}</h2>}
      <ul className="panel rows">
        {cameras
          .filter((camera) => camera.siteId === siteId)
          .map((camera) => (
            <CameraRow key={camera.id} camera={camera} />
          ))}
      </ul>
    </section>
  ));
}

export function CamerasPage() {
  const query = useQuery({ ...camerasQuery, refetchInterval: READINGS_MILLISECONDS });
  return (
    <main className="page">
      <header>
        <h1>Cameras</h1>
        <div className="row">
          {query.data?.some(({ demo }) => !demo) && (
            <a className="button" href="/api/v1/cameras/export?format=xlsx">
              <Download size={16} /> Export list
            </a>
          )}
          {useRole() === 'admin' && <ImportCameras />}
          <AddCamera />
        </div>
      </header>
      <Loaded query={query} what="the cameras">
        {(cameras) => (cameras.length === 0 ? <NoCameras /> : <BySite cameras={cameras} />)}
      </Loaded>
    </main>
  );
}
