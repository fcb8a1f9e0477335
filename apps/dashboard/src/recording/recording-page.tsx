import {
  type Camera,
  instantOf,
  type Timeline as Marks,
  type Span,
  secondsOf,
} from '@banksman/domain';
import { useQuery } from '@tanstack/react-query';
import { ChevronLeft, ChevronRight, History } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useSearchParams } from 'wouter';
import { CameraPage } from '../cameras/camera-page.tsx';
import { IconButton } from '../parts/buttons.tsx';
import { Empty, Problem } from '../parts/states.tsx';
import { Video } from '../parts/video.tsx';
import { timelineQuery } from '../server/queries.ts';
import { queryOf } from '../server/request.ts';
import { fullTime } from '../violations/times.ts';
import { ExportRange } from './export-range.tsx';
import { Timeline } from './timeline.tsx';
import './recording.css';

const ZOOMS = { '10 min': 600, '1 h': 3600, '6 h': 6 * 3600, '24 h': 24 * 3600 };
/** Short, because a stream that browsers cannot play is converted before it starts. */
const PART_SECONDS = 20;
const MIN_PART_SECONDS = 1;
/** Nothing is fetched while the handle is still being dragged. */
const SETTLE_MILLISECONDS = 300;

/** The next part of the recording, from a time on. */
function partFrom(time: number, marks: Marks | undefined): Span | undefined {
  const spans = marks?.recorded.map(({ from, to }) => ({
    from: secondsOf(from),
    to: secondsOf(to),
  }));
  const span = spans?.find(({ from, to }) => to - Math.max(from, time) >= MIN_PART_SECONDS);
  const from = Math.max(time, span?.from ?? 0);
  return span && { from, to: Math.min(span.to, from + PART_SECONDS) };
}

function Recording({ camera }: { camera: Camera }) {
  const asked = secondsOf(useSearchParams()[0].get('at') ?? '');
  const [cursor, setCursor] = useState(() => asked || Date.now() / 1000 - 60);
  const [length, setLength] = useState(ZOOMS['1 h']);
  const [middle, setMiddle] = useState(cursor);
  const [wanted, setWanted] = useState<number | undefined>(cursor);
  const [part, setPart] = useState<Span>();
  const [range, setRange] = useState({ from: Math.round(cursor), to: Math.round(cursor) + 60 });

  const step = length / 10;
  const to = Math.ceil(Math.min(middle + length / 2, Date.now() / 1000) / step) * step;
  const window = { from: to - length, to };
  const query = useQuery(timelineQuery(camera.id, window));
  const marks = query.isPlaceholderData ? undefined : query.data;

  useEffect(() => {
    if (wanted === undefined || !marks) {
      return;
    }
    const timer = setTimeout(() => {
      setPart(partFrom(wanted, marks));
      setWanted(undefined);
    }, SETTLE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [wanted, marks]);

  function moveTo(time: number): void {
    setCursor(time);
    setWanted(time);
  }

  const span = part && queryOf({ from: instantOf(part.from), to: instantOf(part.to) });
  return (
    <div className="beside">
      <div className="stack">
        {part ? (
          <Video
            key={span}
            src={`/api/v1/cameras/${camera.id}/recording${span}`}
            onTimeUpdate={({ currentTarget }) =>
              wanted ?? setCursor(part.from + currentTarget.currentTime)
            }
            onEnded={() => setPart(partFrom(part.to, marks) ?? part)}
          />
        ) : (
          <div className="video">
            {wanted === undefined && (
              <Empty icon={History} title="Nothing is recorded from here on">
                <p>Choose an earlier time on the timeline.</p>
              </Empty>
            )}
          </div>
        )}
        <div className="row">
          <strong className="grows">{fullTime(instantOf(cursor))}</strong>
          <IconButton icon={ChevronLeft} label="Earlier" onClick={() => setMiddle(window.from)} />
          {Object.entries(ZOOMS).map(([name, seconds]) => (
            <button
              key={name}
              type="button"
              aria-pressed={seconds === length}
              onClick={() => {
                setLength(seconds);
                setMiddle(cursor);
              }}
            >
              {name}
            </button>
          ))}
          <IconButton icon={ChevronRight} label="Later" onClick={() => setMiddle(window.to)} />
        </div>
        <Timeline
          marks={query.data}
          window={window}
          cursor={cursor}
          range={range}
          onMove={moveTo}
        />
        <Problem error={query.error} />
      </div>
      <ExportRange camera={camera} range={range} cursor={cursor} onChange={setRange} />
    </div>
  );
}

export function RecordingPage() {
  return (
    <CameraPage title="Recording">
      {(camera) => <Recording key={camera.id} camera={camera} />}
    </CameraPage>
  );
}
