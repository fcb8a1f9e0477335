import type { Camera } from '@banksman/domain';
import { useQuery } from '@tanstack/react-query';
import { Cctv } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { Empty, Loaded } from '../parts/states.tsx';
import { camerasQuery } from '../server/queries.ts';
import { CameraStatus } from './camera-status.tsx';

/** A page about the camera that the address names. */
export function CameraPage({
  title,
  children,
}: {
  title: string;
  children(camera: Camera): ReactNode;
}) {
  const { id } = useParams();
  return (
    <main className="page wide">
      <Loaded query={useQuery(camerasQuery)} what="the camera">
        {(cameras) => {
          const camera = cameras.find((one) => one.id === id);
          return camera ? (
            <>
              <header>
                <h1>
                  <Link href="/cameras">Cameras</Link> / {camera.name} / {title}
                </h1>
                <CameraStatus camera={camera} />
              </header>
              {children(camera)}
            </>
          ) : (
            <Empty icon={Cctv} title="There is no such camera">
              <Link href="/cameras">See the cameras</Link>
            </Empty>
          );
        }}
      </Loaded>
    </main>
  );
}
