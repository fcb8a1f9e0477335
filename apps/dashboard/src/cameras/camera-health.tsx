import { type Camera, FAULT_NAMES } from '@banksman/domain';
import { shortTime } from '../violations/times.ts';

/** What someone should put right. */
export function CameraNotices({ camera: { problem, health } }: { camera: Camera }) {
  const moved = health.faults.includes('view_changed')
    ? `${FAULT_NAMES.view_changed}. Saving them accepts the new view.`
    : null;
  return [problem, moved, ...health.notices].map(
    (text) =>
      text && (
        <p key={text} className="caution">
          {text}
        </p>
      ),
  );
}

export function CameraReadings({ camera }: { camera: Camera }) {
  const { stream, watchedRate, analysedRate, droppedRate, unjudgedShare, lastError } =
    camera.health;
  const readings = [
    `${camera.subUrl ? `${stream === 'sub' ? 'Sub' : 'Main'} stream, ` : ''}${camera.width}×${camera.height}`,
    `${watchedRate} frames a second watched, ${analysedRate} analysed, ${droppedRate || 'none'} dropped`,
    unjudgedShare && `${Math.round(100 * unjudgedShare)}% of person-time not judged`,
  ];
  return (
    <>
      {camera.status === 'online' && camera.width && (
        <small>{readings.filter(Boolean).join(' · ')}</small>
      )}
      {lastError && !camera.problem && (
        <small>
          Last error, at {shortTime(lastError.at)}: {lastError.message}
        </small>
      )}
    </>
  );
}
