import {
  capitalised,
  type Demand,
  MAX_GRACE_SECONDS,
  SEVERITIES,
  type Severity,
} from '@banksman/domain';
import { useQuery } from '@tanstack/react-query';
import { replaced, toggled } from '../parts/lists.ts';
import { uniformsQuery } from '../server/queries.ts';
import { type Choice, DEMAND_NAMES, usualChoices } from './draft.ts';
import { ScheduleFields } from './schedule-fields.tsx';

const UNIFORM_HINTS: Partial<Record<Demand, string>> = {
  workwear: 'Any work clothes pass, unless you choose the uniforms to accept.',
  supervisor: 'Someone here must wear a red armband, or a garment that you choose.',
};

function TermsFields({ choice, onChange }: { choice: Choice; onChange(choice: Choice): void }) {
  const uniforms = useQuery(uniformsQuery).data ?? [];
  const hint = UNIFORM_HINTS[choice.demand];
  return (
    <div className="terms">
      <div className="row">
        <label>
          Alert after
          <input
            type="number"
            required
            min={0}
            max={MAX_GRACE_SECONDS}
            step="any"
            defaultValue={choice.graceSeconds}
            onChange={({ target }) => onChange({ ...choice, graceSeconds: target.valueAsNumber })}
          />
          s
        </label>
        <select
          aria-label="Severity"
          value={choice.severity}
          onChange={({ target }) => onChange({ ...choice, severity: target.value as Severity })}
        >
          {SEVERITIES.map((severity) => (
            <option key={severity} value={severity}>
              {capitalised(severity)} severity
            </option>
          ))}
        </select>
      </div>
      {hint && <small>{hint}</small>}
      {(hint ? uniforms : []).map(({ name, ready }) => (
        <label key={name}>
          <input
            type="checkbox"
            checked={choice.uniforms.includes(name)}
            disabled={!ready && !choice.uniforms.includes(name)}
            onChange={() => onChange({ ...choice, uniforms: toggled(choice.uniforms, name) })}
          />
          {name} {!ready && <small>(needs more examples)</small>}
        </label>
      ))}
      <ScheduleFields
        schedule={choice.schedule}
        onChange={(schedule) => onChange({ ...choice, schedule })}
      />
    </div>
  );
}

interface Props {
  choices: Choice[];
  onChange(choices: Choice[]): void;
}

export function RuleFields({ choices, onChange }: Props) {
  return (Object.keys(DEMAND_NAMES) as Demand[]).map((demand) => {
    const own = choices.filter((choice) => choice.demand === demand);
    const others = choices.filter((choice) => choice.demand !== demand);
    return (
      <fieldset key={demand} className="demand" aria-label={DEMAND_NAMES[demand]}>
        <label>
          <input
            type="checkbox"
            checked={own.length > 0}
            onChange={() =>
              onChange(own.length > 0 ? others : [...others, ...usualChoices(demand)])
            }
          />
          {DEMAND_NAMES[demand]}
        </label>
        {own.map((choice) => (
          <TermsFields
            key={choice.key}
            choice={choice}
            onChange={(next) => onChange(replaced(choices, next))}
          />
        ))}
      </fieldset>
    );
  });
}
