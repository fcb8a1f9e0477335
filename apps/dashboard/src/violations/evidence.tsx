import { centreOf, KIND_NAMES, type Violation } from '@banksman/domain';
import { ImageOff } from 'lucide-react';
import { useState } from 'react';
import { PersonBox } from '../parts/person-box.tsx';
import { Empty } from '../parts/states.tsx';
import { Video } from '../parts/video.tsx';
import './violations.css';

type Shown = Pick<Violation, 'kind' | 'box' | 'width' | 'height' | 'snapshotUrl' | 'clipUrl'>;

/** A clearer snapshot takes the place of the first, at the same address and with another box. */
function pictureOf({ snapshotUrl, box }: Shown): string | undefined {
  return snapshotUrl ? `${snapshotUrl}?box=${box}` : undefined;
}

/** The snapshot, zoomed so that the person fills a square. */
export function Thumbnail({ shown }: { shown: Shown }) {
  const { box, width } = shown;
  const side = 1.15 * Math.max(box[2], box[3]);
  const [x, y] = centreOf(box);
  const percent = (pixels: number) => `${(100 * pixels) / side}%`;
  const style = { width: percent(width), left: percent(side / 2 - x), top: percent(side / 2 - y) };
  return (
    <span className="thumbnail">
      {shown.snapshotUrl ? (
        <img src={pictureOf(shown)} alt="" loading="lazy" style={style} />
      ) : (
        <ImageOff />
      )}
    </span>
  );
}

export function EvidenceView({ shown, place }: { shown: Shown; place: string }) {
  const [playing, setPlaying] = useState(false);
  const kind = KIND_NAMES[shown.kind];
  const still = shown.snapshotUrl ? (
    <div className="snapshot">
      <img src={pictureOf(shown)} alt={`${kind} at ${place}`} />
      <PersonBox box={shown.box} picture={shown} verdict="missing" label={kind} />
    </div>
  ) : (
    <Empty icon={ImageOff} title="No snapshot is kept" />
  );
  return (
    <>
      {playing && shown.clipUrl ? <Video src={shown.clipUrl} /> : still}
      {shown.clipUrl && (
        <div className="row centred">
          <button type="button" aria-pressed={!playing} onClick={() => setPlaying(false)}>
            Snapshot
          </button>
          <button type="button" aria-pressed={playing} onClick={() => setPlaying(true)}>
            Clip
          </button>
        </div>
      )}
    </>
  );
}
