import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { refresh } from '../server/changes.ts';
import { request } from '../server/request.ts';
import { Dialog } from './dialog.tsx';
import { Form } from './form.tsx';

interface Props {
  list: 'cameras' | 'uniforms' | 'sites' | 'uploads' | 'violations';
  item: { id: string; name: string };
  action: string;
  /** What removing it means. */
  children: ReactNode;
  onClose(): void;
  onRemoved?(): void;
}

export function RemoveDialog({ list, item, action, children, onClose, onRemoved }: Props) {
  const remove = useMutation({
    mutationFn: () => request('DELETE', `/${list}/${item.id}`),
    onSuccess: () => refresh(list).then(onRemoved),
  });
  return (
    <Dialog title={`${action} ${item.name}?`} onClose={onClose}>
      <Form action={action} mutation={{ ...remove, mutate: () => remove.mutate() }}>
        <p>{children}</p>
      </Form>
    </Dialog>
  );
}
