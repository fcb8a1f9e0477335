import {
  type Camera,
  type Demand,
  MAX_GRACE_SECONDS,
  type Terms,
  type Uniform,
  zonesInForce,
} from '@banksman/domain';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Dialog } from '../parts/dialog.tsx';
import { Form } from '../parts/form.tsx';
import { Loaded } from '../parts/states.tsx';
import { refresh } from '../server/changes.ts';
import { uniformsQuery } from '../server/queries.ts';
import { request } from '../server/request.ts';
import { choicesOf, rulesOf, usualTerms } from './zone-choices.ts';

export const DEMAND_NAMES: Record<Demand, string> = {
  helmet: 'Helmet',
  vest: 'Vest',
  workwear: 'Workwear',
  supervisor: 'Supervisor',
  no_entry: 'No entry',
};
const UNIFORM_HINTS: Partial<Record<Demand, string>> = {
  workwear: 'Any work clothes pass, unless you choose the uniforms to accept.',
  supervisor: 'Someone here must wear a red armband, or a garment that you choose.',
};

interface DemandProps {
  demand: Demand;
  terms: Terms | undefined;
  uniforms: Uniform[];
  onChange(terms: Terms | undefined): void;
}

function DemandFields({ demand, terms, uniforms, onChange }: DemandProps) {
  const hint = UNIFORM_HINTS[demand];
  const toggled = (names: string[], name: string) =>
    names.includes(name) ? names.filter((other) => other !== name) : [...names, name];
  return (
    <fieldset className="demand" aria-label={DEMAND_NAMES[demand]}>
      <label>
        <input
          type="checkbox"
          checked={Boolean(terms)}
          onChange={() => onChange(terms ? undefined : usualTerms(demand))}
        />
        {DEMAND_NAMES[demand]}
      </label>
      {terms && (
        <label className="grace">
          Alert after
          <input
            type="number"
            required
            min={0}
            max={MAX_GRACE_SECONDS}
            step="any"
            defaultValue={terms.graceSeconds}
            onChange={({ target }) => onChange({ ...terms, graceSeconds: target.valueAsNumber })}
          />
          s
        </label>
      )}
      {terms && hint && (
        <div>
          <small>{hint}</small>
          {uniforms.map(({ name, ready }) => (
            <label key={name}>
              <input
                type="checkbox"
                checked={terms.uniforms.includes(name)}
                disabled={!ready && !terms.uniforms.includes(name)}
                onChange={() => onChange({ ...terms, uniforms: toggled(terms.uniforms, name) })}
              />
              {name} {!ready && <small>(needs more examples)</small>}
            </label>
          ))}
        </div>
      )}
    </fieldset>
  );
}

export function RulesDialog({ camera, onClose }: { camera: Camera; onClose(): void }) {
  const [zones, setZones] = useState(() =>
    zonesInForce(camera.zones).map((zone) => ({ zone, choices: choicesOf(zone) })),
  );
  const save = useMutation({
    mutationFn: async () => {
      const chosen = zones.map(({ zone, choices }) => ({ ...zone, rules: rulesOf(choices) }));
      const bare = chosen.find(({ ignore, rules }) => !ignore && rules.length === 0);
      if (bare) {
        throw new Error(`Tick at least one thing for ${bare.name}.`);
      }
      await request('PUT', `/cameras/${camera.id}/zones`, { zones: chosen });
    },
    onSuccess: () => refresh('cameras').then(onClose),
  });
  const change = (place: number, demand: Demand, terms: Terms | undefined) =>
    setZones(
      zones.map((one, index) =>
        index === place ? { ...one, choices: { ...one.choices, [demand]: terms } } : one,
      ),
    );
  return (
    <Dialog title={`Rules of ${camera.name}`} onClose={onClose}>
      <Loaded query={useQuery(uniformsQuery)} what="the uniforms">
        {(uniforms) => (
          <Form action="Save" mutation={{ ...save, mutate: () => save.mutate() }}>
            {zones.map(({ zone, choices }, place) => (
              <section key={zone.name} aria-label={zone.name}>
                <small>{zone.ignore ? `${zone.name} is ignored` : zone.name}</small>
                {(zone.ignore ? [] : (Object.keys(DEMAND_NAMES) as Demand[])).map((demand) => (
                  <DemandFields
                    key={demand}
                    demand={demand}
                    terms={choices[demand]}
                    uniforms={uniforms}
                    onChange={(terms) => change(place, demand, terms)}
                  />
                ))}
              </section>
            ))}
          </Form>
        )}
      </Loaded>
    </Dialog>
  );
}
