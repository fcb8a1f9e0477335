import {
  MAX_FREE_GIGABYTES,
  MAX_KEPT_DAYS,
  MAX_RECORDING_HOURS,
  type Retention,
} from '@banksman/domain';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Field, Form, type Values } from '../parts/form.tsx';
import { Loaded } from '../parts/states.tsx';
import { refresh } from '../server/changes.ts';
import { retentionQuery } from '../server/queries.ts';
import { request } from '../server/request.ts';
import { useRole } from '../server/role.ts';
import { Sites } from './sites.tsx';

const FIELDS = {
  recordingHours: {
    label: 'Recordings, in hours',
    hint: "Each camera's own stream. An accident may raise no alert.",
    max: MAX_RECORDING_HOURS,
  },
  evidenceDays: {
    label: 'Snapshots and clips, in days',
    hint: 'Leave it empty to keep them while there is room. Pinned ones always stay.',
    max: MAX_KEPT_DAYS,
    required: false,
  },
  recordDays: {
    label: 'Violations and faults, in days',
    hint: 'Leave it empty to keep them for good. Their totals always stay.',
    max: MAX_KEPT_DAYS,
    required: false,
  },
  minFreeGigabytes: {
    label: 'Free disk to keep, in GB',
    hint: 'Below it, the oldest recordings and clips go early, and then the oldest snapshots.',
    max: MAX_FREE_GIGABYTES,
    step: 'any',
  },
};

function RetentionForm({ retention }: { retention: Retention }) {
  const save = useMutation({
    mutationFn: (values: Values) => {
      const numbers = Object.entries(values).map(([name, text]) => [
        name,
        text ? Number(text) : null,
      ]);
      return request('PUT', '/retention', Object.fromEntries(numbers));
    },
    onSuccess: () => refresh('retention'),
  });
  return (
    <fieldset className="panel padded" disabled={useRole() !== 'admin'} onChange={save.reset}>
      <Form action={save.isSuccess ? 'Saved' : 'Save'} mutation={save}>
        <div className="pair">
          {(Object.keys(FIELDS) as (keyof Retention)[]).map((name) => (
            <Field
              key={name}
              name={name}
              type="number"
              min={1}
              defaultValue={retention[name] ?? ''}
              {...FIELDS[name]}
            />
          ))}
        </div>
        <small>Whatever is older than a new limit is deleted within seconds.</small>
      </Form>
    </fieldset>
  );
}

export function SettingsPage() {
  return (
    <main className="page">
      <Sites />
      <header>
        <h1>How long things are kept</h1>
      </header>
      <Loaded query={useQuery(retentionQuery)} what="the retention">
        {(retention) => <RetentionForm retention={retention} />}
      </Loaded>
    </main>
  );
}
