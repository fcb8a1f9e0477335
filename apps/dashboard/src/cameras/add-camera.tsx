import { MAX_NAME_LENGTH } from '@banksman/domain';
import { useMutation } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { useState } from 'react';
import { Dialog } from '../parts/dialog.tsx';
import { Field, Form } from '../parts/form.tsx';
import { refresh } from '../server/changes.ts';
import { request } from '../server/request.ts';
import { useRole } from '../server/role.ts';

function AddCameraDialog({ onClose }: { onClose(): void }) {
  const add = useMutation({
    mutationFn: (camera: object) => request('POST', '/cameras', camera),
    onSuccess: () => refresh('cameras').then(onClose),
  });
  return (
    <Dialog title="Add a camera" onClose={onClose}>
      <Form action="Add" mutation={add}>
        <Field label="Name" name="name" maxLength={MAX_NAME_LENGTH} autoComplete="off" />
        <Field
          label="RTSP URL"
          name="url"
          placeholder="rtsp://user:password@192.0.2.10:554/stream"
          hint="Until you change its rules, everyone must wear a helmet and a vest. The password is stored encrypted and never shown again."
          autoComplete="off"
          spellCheck={false}
        />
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
        {open && <AddCameraDialog onClose={() => setOpen(false)} />}
      </>
    )
  );
}
