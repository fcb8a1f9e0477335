import { KIND_NAMES, type Violation } from '@banksman/domain';
import { ImageOff } from 'lucide-react';
import { Dialog } from '../parts/dialog.tsx';
import { PersonBox } from '../parts/person-box.tsx';
import { Empty } from '../parts/states.tsx';
import { durationOf, fullTime } from './times.ts';

export function ViolationDialog({ violation, onClose }: { violation: Violation; onClose(): void }) {
  const kind = KIND_NAMES[violation.kind];
  const facts = {
    Camera: violation.cameraName + (violation.simulated ? ' (simulated)' : ''),
    Zone: violation.zone,
    Started: fullTime(violation.startedAt),
    Duration: durationOf(violation),
  };
  return (
    <Dialog title={kind} wide onClose={onClose}>
      {violation.snapshotUrl ? (
        <div className="snapshot">
          <img src={violation.snapshotUrl} alt={`${kind} at ${violation.cameraName}`} />
          <PersonBox box={violation.box} picture={violation} verdict="missing" label={kind} />
        </div>
      ) : (
        <Empty icon={ImageOff} title="No snapshot was saved" />
      )}
      <dl className="facts">
        {Object.entries(facts).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
