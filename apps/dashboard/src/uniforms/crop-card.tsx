import { MARKS, type Mark, type OfferedCrop } from '@banksman/domain';
import { fullTime } from '../violations/times.ts';
import type { MarkChange } from './use-marking.ts';

const MARK_NAMES: Record<Mark, string> = {
  ours: 'Our uniform',
  not_ours: 'Not ours',
  worn_wrongly: 'Worn wrongly',
};

interface Props {
  crop: OfferedCrop;
  /** Absent for someone who may only look. */
  onChange: ((change: MarkChange) => void) | undefined;
}

export function CropCard({ crop, onChange }: Props) {
  const source = crop.cameraName ?? 'Uploaded';
  return (
    <li className="panel crop" data-mark={crop.mark}>
      <img
        src={crop.pictureUrl}
        alt={`Clothes: ${source}`}
        title={fullTime(crop.takenAt)}
        loading="lazy"
      />
      <small>
        <span>{source}</span>
        {crop.chance !== null && (
          <span title="The chance that this is the uniform">{Math.round(100 * crop.chance)}%</span>
        )}
      </small>
      {MARKS.map((mark) => (
        <button
          key={mark}
          type="button"
          aria-pressed={crop.mark === mark}
          disabled={!onChange}
          onClick={() => onChange?.({ cropId: crop.id, mark: crop.mark === mark ? null : mark })}
        >
          {MARK_NAMES[mark]}
        </button>
      ))}
    </li>
  );
}
