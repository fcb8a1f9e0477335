import {
  type Camera,
  capitalised,
  MAX_NAME_LENGTH,
  type Trial,
  videoInWords,
} from '@banksman/domain';
import { useMutation } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { useState } from 'react';
import { Dialog } from '../parts/dialog.tsx';
import { Field, Form, type Values, valuesOf } from '../parts/form.tsx';
import { Problem } from '../parts/states.tsx';
import { refresh } from '../server/changes.ts';
import { request } from '../server/request.ts';
import { useRole } from '../server/role.ts';
import { SiteSelect } from '../settings/site-select.tsx';
import { SourceFields } from './source-fields.tsx';
import './cameras.css';

function sourceOf({ url, subUrl, make, address, channel, user, password }: Values) {
  const login = { ...(user && { user }), ...(password && { password }) };
  return make
    ? { make, address, ...(channel && { channel: Number(channel) }), ...login }
    : { url, subUrl: subUrl || null, ...login };
}

/** Giving a source makes a camera connect again, which one that works should be spared. */
function changeOf(camera: Camera, values: Values) {
  const isSame =
    values.url === camera.url && values.subUrl === (camera.subUrl ?? '') && !values.password;
  return camera.demo || (isSame && camera.status === 'online') ? {} : sourceOf(values);
}

function Trials({ trials }: { trials: Trial[] }) {
  return (
    <div className="trials" role="status">
      {trials.map(({ stream, url, video, problem }) => (
        <figure key={stream}>
          {video && <img src={video.picture} alt={`What the ${stream} stream shows`} />}
          <figcaption>
            <strong>{capitalised(stream)} stream</strong>
            <p className={video ? undefined : 'caution'}>{video ? videoInWords(video) : problem}</p>
            <small>{url}</small>
          </figcaption>
        </figure>
      ))}
    </div>
  );
}

/** Adds a camera, or changes the one given. */
export function CameraDialog({ camera, onClose }: { camera?: Camera; onClose(): void }) {
  const save = useMutation({
    mutationFn: (values: Values) => {
      const { name, siteId } = values;
      return camera
        ? request('PATCH', `/cameras/${camera.id}`, { name, siteId, ...changeOf(camera, values) })
        : request('POST', '/cameras', { name, siteId, ...sourceOf(values) });
    },
    onSuccess: () => refresh('cameras').then(onClose),
  });
  const test = useMutation({
    mutationFn: (values: Values) =>
      request<{ items: Trial[] }>('POST', '/cameras/test', {
        ...sourceOf(values),
        cameraId: camera?.id,
      }),
  });
  const testButton = !camera?.demo && (
    <button
      type="button"
      disabled={test.isPending}
      onClick={({ currentTarget: { form } }) => form && test.mutate(valuesOf(form))}
    >
      {test.isPending ? 'Testing…' : 'Test'}
    </button>
  );
  return (
    <Dialog title={camera ? `Edit ${camera.name}` : 'Add a camera'} onClose={onClose}>
      <Form action={camera ? 'Save' : 'Add'} mutation={save} beside={testButton}>
        <Field
          label="Name"
          name="name"
          defaultValue={camera?.name}
          maxLength={MAX_NAME_LENGTH}
          autoComplete="off"
        />
        <SiteSelect defaultValue={camera?.siteId} />
        {!camera?.demo && <SourceFields camera={camera} />}
        {test.data && <Trials trials={test.data.items} />}
        <Problem error={test.error} />
      </Form>
    </Dialog>
  );
}

export function AddCamera() {
  const [open, setOpen] = useState(false);
  return (
    useRole() === 'admin' && (
      <>
        <button type="button" className="primary" onClick={() => setOpen(true)}>
          <Plus size={16} /> Add camera
        </button>
        {open && <CameraDialog onClose={() => setOpen(false)} />}
      </>
    )
  );
}
