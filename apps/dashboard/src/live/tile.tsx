import { type Camera, isTooSmall, MIN_JUDGED_HEIGHT, summarise } from '@banksman/domain';
import { ScanSearch, TriangleAlert, Users } from 'lucide-react';
import { useRef } from 'react';
import { CameraStatus, DemoTag } from '../cameras/camera-status.tsx';
import { PersonBox } from '../parts/person-box.tsx';
import { useLivePicture } from './use-live-picture.ts';

export function Tile({ camera, inViolation }: { camera: Camera; inViolation: boolean }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const latest = useLivePicture(camera.id, canvas);
  const picture = camera.status === 'offline' ? undefined : latest;
  const shape = picture ? picture.width / picture.height : 16 / 9;
  const tooFar = picture?.people.filter(({ box }) => isTooSmall(box)).length ?? 0;
  return (
    <section className="tile panel" aria-label={camera.name} data-in-violation={inViolation}>
      <div className="screen">
        <div
          className="picture"
          data-live={Boolean(picture)}
          style={{ aspectRatio: shape, width: `min(100cqw, ${100 * shape}cqh)` }}
        >
          <canvas ref={canvas} />
          {picture?.people.map((person) => (
            <PersonBox
              key={person.track}
              box={person.box}
              picture={picture}
              {...summarise(person)}
            />
          ))}
        </div>
        {!picture && <p>{camera.problem ?? 'Waiting for a picture…'}</p>}
      </div>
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
    </section>
  );
}
