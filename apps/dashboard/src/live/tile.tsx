import { type Camera, isTooSmall, MIN_JUDGED_HEIGHT } from '@banksman/domain';
import { ScanSearch, TriangleAlert, Users } from 'lucide-react';
import { CameraStatus, DemoTag } from '../cameras/camera-status.tsx';
import type { Picture } from '../server/socket.ts';
import { Screen } from './screen.tsx';

export function Tile({ camera, inViolation }: { camera: Camera; inViolation: boolean }) {
  function footer(picture: Picture | undefined) {
    const tooFar = picture?.people.filter(({ box }) => isTooSmall(box)).length ?? 0;
    return (
      <footer>
        <h2>{camera.name}</h2>
        <DemoTag demo={camera.demo} />
        <span className="spacer" />
        {inViolation && (
          <span className="status alert">
            <TriangleAlert size={15} /> Violation
          </span>
        )}
        {tooFar > 0 && (
          <span
            className="status caution"
            title={`People under ${MIN_JUDGED_HEIGHT} px tall are not checked. Use a sharper stream, or zoom in.`}
          >
            <ScanSearch size={15} /> {tooFar} too far to judge
          </span>
        )}
        {picture && (
          <span className="status" title="People in view">
            <Users size={15} /> {picture.people.length}
          </span>
        )}
        <CameraStatus camera={camera} />
      </footer>
    );
  }
  return (
    <section className="tile panel" aria-label={camera.name} data-in-violation={inViolation}>
      <Screen camera={camera} footer={footer} />
    </section>
  );
}
