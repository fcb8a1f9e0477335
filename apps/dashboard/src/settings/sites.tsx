import { MAX_NAME_LENGTH, ownTimeZone, type Site } from '@banksman/domain';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Pencil, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { IconButton } from '../parts/buttons.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { Field, Form, Select, type Values } from '../parts/form.tsx';
import { RemoveDialog } from '../parts/remove-dialog.tsx';
import { Loaded } from '../parts/states.tsx';
import { refresh } from '../server/changes.ts';
import { sitesQuery } from '../server/queries.ts';
import { request } from '../server/request.ts';
import { useRole } from '../server/role.ts';

function SiteDialog({ site, onClose }: { site?: Site; onClose(): void }) {
  const save = useMutation({
    mutationFn: ({ name, timeZone, blurEvidence }: Values) =>
      request(site ? 'PATCH' : 'POST', site ? `/sites/${site.id}` : '/sites', {
        name,
        timeZone,
        blurEvidence: Boolean(blurEvidence),
      }),
    onSuccess: () => refresh('sites').then(onClose),
  });
  const timeZone = site?.timeZone ?? ownTimeZone();
  const zones = [...new Set([...Intl.supportedValuesOf('timeZone'), 'UTC', timeZone])];
  return (
    <Dialog title={site ? `Edit ${site.name}` : 'Add a site'} onClose={onClose}>
      <Form action="Save" mutation={save}>
        <Field label="Name" name="name" defaultValue={site?.name} maxLength={MAX_NAME_LENGTH} />
        <Select
          label="Time zone"
          name="timeZone"
          defaultValue={timeZone}
          options={Object.fromEntries(zones.map((zone) => [zone, zone.replaceAll('_', ' ')]))}
        />
        <div className="field">
          <label>
            <input type="checkbox" name="blurEvidence" defaultChecked={site?.blurEvidence} />
            Blur faces in stored evidence
          </label>
          <small>
            Exports are blurred anyway. This also blurs playback, and replaces every stored snapshot
            and clip of the site, earlier ones too. That cannot be undone.
          </small>
        </div>
      </Form>
    </Dialog>
  );
}

function SiteRow({ site }: { site: Site }) {
  const [dialog, setDialog] = useState<'edit' | 'remove'>();
  const close = () => setDialog(undefined);
  return (
    <li>
      <div className="grows">
        <strong>{site.name}</strong>
        <small>
          {site.timeZone} · Faces blurred in {site.blurEvidence ? 'all evidence' : 'exports'}
        </small>
      </div>
      {useRole() === 'admin' && (
        <div className="row">
          <IconButton icon={Pencil} label={`Edit ${site.name}`} onClick={() => setDialog('edit')} />
          <IconButton
            icon={Trash2}
            label={`Remove ${site.name}`}
            onClick={() => setDialog('remove')}
          />
        </div>
      )}
      {dialog === 'edit' && <SiteDialog site={site} onClose={close} />}
      {dialog === 'remove' && (
        <RemoveDialog list="sites" item={site} action="Remove" onClose={close}>
          It must have no cameras. The history of those that it had is kept.
        </RemoveDialog>
      )}
    </li>
  );
}

export function Sites() {
  const [adding, setAdding] = useState(false);
  return (
    <>
      <header>
        <h1>Sites</h1>
        {useRole() === 'admin' && (
          <button type="button" onClick={() => setAdding(true)}>
            <Plus size={16} /> Add site
          </button>
        )}
      </header>
      <Loaded query={useQuery(sitesQuery)} what="the sites">
        {(sites) => (
          <ul className="panel rows">
            {sites.map((site) => (
              <SiteRow key={site.id} site={site} />
            ))}
          </ul>
        )}
      </Loaded>
      {adding && <SiteDialog onClose={() => setAdding(false)} />}
    </>
  );
}
