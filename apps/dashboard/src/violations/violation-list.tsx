import { KIND_NAMES, type Violation } from '@banksman/domain';
import { Pin, ShieldCheck } from 'lucide-react';
import { useState } from 'react';
import { DemoTag } from '../cameras/camera-status.tsx';
import { Empty } from '../parts/states.tsx';
import { Thumbnail } from './evidence.tsx';
import { durationOf, shortTime } from './times.ts';
import { ViolationDialog } from './violation-dialog.tsx';
import './violations.css';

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
              <Thumbnail shown={violation} />
              <strong>
                {KIND_NAMES[violation.kind]}{' '}
                {violation.pinned && <Pin size={13} aria-label="Pinned" />}
              </strong>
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
