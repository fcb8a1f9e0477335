import { type Camera, summarise } from '@banksman/domain';
import { type ReactNode, useRef } from 'react';
import { PersonBox } from '../parts/person-box.tsx';
import type { Picture } from '../server/socket.ts';
import { useLivePicture } from './use-live-picture.ts';
import './live.css';

interface Props {
  camera: Camera;
  /** Laid exactly over the picture. */
  children?: ReactNode;
  footer?(picture: Picture | undefined): ReactNode;
}

/** A camera's live picture with its people marked, or why there is none. */
export function Screen({ camera, children, footer }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const latest = useLivePicture(camera.id, canvas);
  const isPaused = camera.status === 'paused';
  const picture = isPaused || camera.status === 'offline' ? undefined : latest;
  const { width, height } = picture ?? camera;
  const shape = width && height ? width / height : 16 / 9;
  const absence = isPaused ? 'Paused: it is neither watched nor recorded.' : camera.problem;
  return (
    <>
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
          {children}
        </div>
        {!picture && <p>{absence ?? 'Waiting for a picture…'}</p>}
      </div>
      {footer?.(picture)}
    </>
  );
}
