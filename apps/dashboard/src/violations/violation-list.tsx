import { centreOf, KIND_NAMES, type Violation } from '@banksman/domain';
import { ImageOff, ShieldCheck } from 'lucide-react';
import { useState } from 'react';
import { DemoTag } from '../cameras/camera-status.tsx';
import { Empty } from '../parts/states.tsx';
import { durationOf, shortTime } from './times.ts';
import { ViolationDialog } from './violation-dialog.tsx';
import './violations.css';

/** The snapshot, zoomed so that the person fills a square. */
function Thumbnail({ violation: { box, width, snapshotUrl } }: { violation: Violation }) {
  const side = 1.15 * Math.max(box[2], box[3]);
  const [x, y] = centreOf(box);
  const percent = (pixels: number) => `${(100 * pixels) / side}%`;
  const style = { width: percent(width), left: percent(side / 2 - x), top: percent(side / 2 - y) };
  return (
    <span className="thumbnail">
      {snapshotUrl ? <img src={snapshotUrl} alt="" loading="lazy" style={style} /> : <ImageOff />}
    </span>
  );
}

export function ViolationList({ violations }: { violations: Violation[] }) {
  const [opened, setOpened] = useState<Violation>();
  if (violations.length === 0) {
    return (
      <Empty icon={ShieldCheck} title="No violations">
        <p>Anyone seen without a helmet or vest appears here within seconds.</p>
      </Empty>
    );
  }
  return (
    <>
      <ul className="violations">
        {violations.map((violation) => (
          <li key={violation.id}>
            <button
              type="button"
              className="panel"
              data-ongoing={!violation.endedAt}
              onClick={() => setOpened(violation)}
            >
              <Thumbnail violation={violation} />
              <strong>{KIND_NAMES[violation.kind]}</strong>
              <span className={violation.endedAt ? 'status' : 'status alert'}>
                {durationOf(violation)}
              </span>
              <span className="place">{violation.cameraName}</span>
              <small>
                <time dateTime={violation.startedAt}>{shortTime(violation.startedAt)}</time>
              </small>
              <DemoTag demo={violation.simulated ? 'simulated' : null} />
            </button>
          </li>
        ))}
      </ul>
      {opened && (
        <ViolationDialog
          violation={violations.find(({ id }) => id === opened.id) ?? opened}
          onClose={() => setOpened(undefined)}
        />
      )}
    </>
  );
}
