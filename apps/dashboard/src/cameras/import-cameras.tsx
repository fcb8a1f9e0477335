import { type ImportedRow, importSummary, MAKE_NAMES } from '@banksman/domain';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { FileButton } from '../parts/buttons.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { Form, Select } from '../parts/form.tsx';
import { Loaded } from '../parts/states.tsx';
import { refresh } from '../server/changes.ts';
import { queryOf, request } from '../server/request.ts';
import { SiteSelect } from '../settings/site-select.tsx';

const OUTCOMES = {
  preview: { added: 'Add', changed: 'Change', unchanged: 'Unchanged', error: 'Error' },
  done: { added: 'Added', changed: 'Changed', unchanged: 'Unchanged', error: 'Error' },
};

function Rows({ rows, preview }: { rows: ImportedRow[]; preview: boolean }) {
  return (
    <>
      <p role="status">{importSummary(rows, preview)}.</p>
      <div className="scrolls">
        <table>
          <thead>
            <tr>
              {['Row', 'Camera', 'Site', 'Outcome', 'Main stream'].map((heading) => (
                <th key={heading}>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ row, name, site, outcome, url, message }) => (
              <tr key={row}>
                <td className="whole">{row}</td>
                <td>{name}</td>
                <td>{site}</td>
                <td className={outcome === 'error' ? 'whole alert' : 'whole'}>
                  {OUTCOMES[preview ? 'preview' : 'done'][outcome]}
                </td>
                <td>
                  <small>{url}</small>
                  {message && (
                    <p className={outcome === 'error' ? undefined : 'caution'}>{message}</p>
                  )}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

function ImportDialog({ file, onClose }: { file: File; onClose(): void }) {
  const [usual, setUsual] = useState({ make: '', siteId: '' });
  const send = async (preview: boolean) => {
    const path = `/cameras/import${queryOf({ ...usual, preview: String(preview) })}`;
    return (await request<{ items: ImportedRow[] }>('POST', path, file)).items;
  };
  const apply = useMutation({
    mutationFn: (_fields: object) => send(false),
    onSuccess: () => Promise.all([refresh('cameras'), refresh('sites')]),
  });
  // A preview may try passwords on ONVIF devices, so it is never repeated unasked.
  const preview = useQuery({
    queryKey: ['import', usual],
    queryFn: () => send(true),
    staleTime: Infinity,
    gcTime: 0,
    retry: false,
  });
  return (
    <Dialog title={`Import ${file.name}`} wide onClose={onClose}>
      {apply.data ? (
        <>
          <Rows rows={apply.data} preview={false} />
          <button type="button" className="primary" onClick={onClose}>
            Done
          </button>
        </>
      ) : (
        <>
          <div className="pair">
            <Select
              label="Make, where a row gives none"
              options={{ '': 'None', ...MAKE_NAMES }}
              onChange={({ target }) => setUsual({ ...usual, make: target.value })}
            />
            <SiteSelect
              label="Site, where a row gives none"
              onChange={({ target }) => setUsual({ ...usual, siteId: target.value })}
            />
          </div>
          <Loaded query={preview} what="the list">
            {(rows) => (
              <Form action="Import" mutation={apply}>
                <Rows rows={rows} preview />
                <small>
                  Rows with errors are left out. Put them right and import the list again.
                </small>
              </Form>
            )}
          </Loaded>
        </>
      )}
    </Dialog>
  );
}

export function ImportCameras() {
  const [file, setFile] = useState<File>();
  return (
    <>
      <FileButton
        accept=".csv,.tsv,.txt,.xlsx"
        title="CSV or XLSX, with the columns name, address, make, user and password; or name and url"
        onFiles={([first]) => setFile(first)}
      >
        Import list
      </FileButton>
      {file && <ImportDialog file={file} onClose={() => setFile(undefined)} />}
    </>
  );
}
