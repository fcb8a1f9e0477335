import { CircleAlert, LoaderCircle } from 'lucide-react';
import { type ComponentProps, useState } from 'react';
import { request } from '../server/request.ts';
import './video.css';

/** A video that the server may first have to make. Give it a `key`, so that it starts afresh. */
export function Video({ src, ...video }: ComponentProps<'video'> & { src: string }) {
  const [state, setState] = useState<'preparing' | 'ready' | Error>('preparing');
  // A video element does not say why it failed.
  const explain = () =>
    request('GET', src.replace('/api/v1', '')).then(
      () => setState(new Error('This browser cannot play H.264 video.')),
      setState,
    );
  return (
    <div className="video">
      <video
        src={src}
        controls
        autoPlay
        muted
        playsInline
        onLoadedData={() => setState('ready')}
        onError={explain}
        {...video}
      />
      {state === 'preparing' && (
        <p role="status">
          <LoaderCircle size={18} className="spinning" /> Preparing the video
        </p>
      )}
      {state instanceof Error && (
        <p role="alert">
          <CircleAlert size={18} /> {state.message}
        </p>
      )}
    </div>
  );
}
