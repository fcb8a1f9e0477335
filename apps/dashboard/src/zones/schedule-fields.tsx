import { capitalised, crossesMidnight, DAYS, MAX_PERIODS, type Period } from '@banksman/domain';
import { X } from 'lucide-react';
import { IconButton } from '../parts/buttons.tsx';
import { toggled } from '../parts/lists.ts';

const WORKING_WEEK: Period = { days: DAYS.slice(0, 5), from: '07:00', to: '18:00' };

/** A time field knows no 24:00, and midnight at the end of a period means the same. */
function inField(time: string): string {
  return time === '24:00' ? '00:00' : time.padStart(5, '0');
}

function PeriodFields({ period, onChange }: { period: Period; onChange(period?: Period): void }) {
  const time = (end: 'from' | 'to') => (
    <input
      type="time"
      required
      aria-label={capitalised(end)}
      defaultValue={inField(period[end])}
      onChange={({ target }) => onChange({ ...period, [end]: target.value })}
    />
  );
  return (
    <div className="period">
      <div className="days">
        {DAYS.map((day) => (
          <button
            key={day}
            type="button"
            aria-pressed={period.days.includes(day)}
            onClick={() => onChange({ ...period, days: toggled(period.days, day) })}
          >
            {capitalised(day)}
          </button>
        ))}
        <IconButton icon={X} label="Remove these hours" onClick={() => onChange()} />
      </div>
      {time('from')} to {time('to')}
      {crossesMidnight(period) && <small>next day</small>}
    </div>
  );
}

interface Props {
  schedule: Period[];
  onChange(schedule: Period[]): void;
}

export function ScheduleFields({ schedule, onChange }: Props) {
  return (
    <>
      {schedule.map((period, index) => (
        <PeriodFields
          key={`${index} of ${schedule.length}`}
          period={period}
          onChange={(next) =>
            onChange(schedule.flatMap((one) => (one === period ? (next ?? []) : one)))
          }
        />
      ))}
      {schedule.length < MAX_PERIODS && (
        <button
          type="button"
          className="link"
          onClick={() => onChange([...schedule, { ...WORKING_WEEK }])}
        >
          {schedule.length === 0 ? 'Always. Set hours' : 'Add hours'}
        </button>
      )}
    </>
  );
}
