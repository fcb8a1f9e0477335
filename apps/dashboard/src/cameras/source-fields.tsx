import { type Camera, type Discovered, MAKE_NAMES, MAX_CHANNEL } from '@banksman/domain';
import { useMutation } from '@tanstack/react-query';
import { Radar } from 'lucide-react';
import { useState } from 'react';
import { Field, Select } from '../parts/form.tsx';
import { Problem } from '../parts/states.tsx';
import { request } from '../server/request.ts';

const TYPED = { autoComplete: 'off', spellCheck: false };
/** Keeps the browser from offering the dashboard's own password. */
const PASSWORD = { type: 'password', autoComplete: 'new-password', required: false };

function UrlFields({ camera }: { camera: Camera | undefined }) {
  return (
    <>
      <Field
        label="RTSP URL"
        name="url"
        defaultValue={camera?.url}
        placeholder="rtsp://user:password@192.0.2.10:554/stream"
        hint={camera ? undefined : 'The password is stored encrypted and never shown again.'}
        {...TYPED}
      />
      <Field
        label="Sub stream URL"
        name="subUrl"
        required={false}
        defaultValue={camera?.subUrl ?? ''}
        hint="Optional. It costs far less to analyse, and the main stream is still recorded."
        {...TYPED}
      />
      {camera && (
        <Field
          label="Password"
          name="password"
          hint="Leave it empty to keep the stored one."
          {...PASSWORD}
        />
      )}
    </>
  );
}

function Discovery({ onPick }: { onPick(address: string): void }) {
  const search = useMutation({
    mutationFn: () => request<{ items: Discovered[] }>('POST', '/cameras/discover'),
  });
  return (
    <>
      <button type="button" disabled={search.isPending} onClick={() => search.mutate()}>
        <Radar size={16} /> {search.isPending ? 'Looking…' : 'Find cameras on this network'}
      </button>
      <Problem error={search.error} />
      {search.data?.items.length === 0 && (
        <small role="status">
          None answered. Only ONVIF cameras on this computer's own subnets can; give others by
          address.
        </small>
      )}
      <ul className="found">
        {search.data?.items.map(({ address, name, registered }) => (
          <li key={address}>
            <button type="button" onClick={() => onPick(address)}>
              {address} <small>{name}</small> {registered && <span className="tag">Added</span>}
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}

function MakeFields() {
  const [make, setMake] = useState('hikvision');
  const [address, setAddress] = useState('');
  return (
    <>
      <Discovery
        onPick={(picked) => {
          setMake('onvif');
          setAddress(picked);
        }}
      />
      <Select
        label="Make"
        name="make"
        options={MAKE_NAMES}
        value={make}
        onChange={({ target }) => setMake(target.value)}
      />
      <div className="pair">
        <Field
          label="Address"
          name="address"
          placeholder="192.0.2.10"
          value={address}
          onChange={({ target }) => setAddress(target.value)}
          {...TYPED}
        />
        <Field
          label="Channel"
          name="channel"
          type="number"
          min={1}
          max={MAX_CHANNEL}
          required={false}
          placeholder="If on a recorder"
        />
      </div>
      <div className="pair">
        <Field label="User" name="user" required={false} {...TYPED} />
        <Field label="Password" name="password" {...PASSWORD} />
      </div>
    </>
  );
}

/** Where a camera's streams are: by URL, or by make and address. */
export function SourceFields({ camera }: { camera: Camera | undefined }) {
  const [byMake, setByMake] = useState(false);
  return (
    <>
      <div className="pair">
        <button type="button" aria-pressed={!byMake} onClick={() => setByMake(false)}>
          By URL
        </button>
        <button type="button" aria-pressed={byMake} onClick={() => setByMake(true)}>
          By make
        </button>
      </div>
      {byMake ? <MakeFields /> : <UrlFields camera={camera} />}
    </>
  );
}
