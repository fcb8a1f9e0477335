import { instantOf, type Timeline as Marks, type Span, secondsOf } from '@banksman/domain';
import { clockTime, fullTime } from '../violations/times.ts';

const TICKS = 6;

interface Props {
  marks: Marks | undefined;
  window: Span;
  cursor: number;
  /** What is to be exported. */
  range: Span | undefined;
  onMove(time: number): void;
}

export function Timeline({ marks, window, cursor, range, onMove }: Props) {
  const length = window.to - window.from;
  const placed = ({ from, to }: Span) => ({
    left: `${(100 * (from - window.from)) / length}%`,
    width: `${(100 * (to - from)) / length}%`,
  });
  const lanes = { Recorded: marks?.recorded, People: marks?.people, Violations: marks?.violations };
  return (
    <div className="timeline">
      {Object.entries(lanes).map(([name, spans]) => (
        <div key={name} className="lane">
          <small>{name}</small>
          <div data-lane={name}>
            {spans?.map((span) => (
              <i
                key={'id' in span ? String(span.id) : span.from}
                style={placed({ from: secondsOf(span.from), to: secondsOf(span.to) })}
              />
            ))}
          </div>
        </div>
      ))}
      <div className="scrubber">
        {range && <i style={placed(range)} />}
        <input
          type="range"
          aria-label="Time"
          aria-valuetext={fullTime(instantOf(cursor))}
          min={window.from}
          max={window.to}
          value={Math.round(cursor)}
          data-in-view={cursor >= window.from && cursor <= window.to}
          onChange={({ target }) => onMove(target.valueAsNumber)}
        />
      </div>
      <div className="ticks">
        {Array.from(
          { length: TICKS },
          (_, tick) => window.from + (tick * length) / (TICKS - 1),
        ).map((time) => (
          <small key={time}>{clockTime(instantOf(time))}</small>
        ))}
      </div>
    </div>
  );
}
