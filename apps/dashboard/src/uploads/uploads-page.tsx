import {
  clock,
  counted,
  KIND_NAMES,
  MAX_VIDEO_GIGABYTES,
  UPLOAD_KEPT_DAYS,
  type Upload,
} from '@banksman/domain';
import { useMutation, useQuery } from '@tanstack/react-query';
import { FileVideo, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { FileButton, IconButton } from '../parts/buttons.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { RemoveDialog } from '../parts/remove-dialog.tsx';
import { Empty, Loaded, Problem } from '../parts/states.tsx';
import { Bar, TaskState } from '../parts/task-state.tsx';
import { refresh } from '../server/changes.ts';
import { camerasQuery, uploadsQuery } from '../server/queries.ts';
import { queryOf, sendFile } from '../server/request.ts';
import { useRole } from '../server/role.ts';
import { EvidenceView, Thumbnail } from '../violations/evidence.tsx';
import { shortTime } from '../violations/times.ts';

type Finding = Upload['violations'][number];

function UploadCard({ upload }: { upload: Upload }) {
  const { name, seconds, tracks, violations } = upload;
  const [opened, setOpened] = useState<Finding>();
  const [removing, setRemoving] = useState(false);
  return (
    <section className="stack" aria-label={name}>
      <div className="row">
        <div className="grows">
          <h2>{name}</h2>
          <small>
            Uploaded {shortTime(upload.createdAt)}
            {seconds !== null &&
              ` · ${clock(seconds)} long · ${counted(tracks ?? 0, 'track')}, ${counted(violations.length, 'violation')}`}
          </small>
          <TaskState task={upload} doing="Scanning" />
        </div>
        {useRole() !== 'viewer' && (
          <IconButton icon={Trash2} label={`Delete ${name}`} onClick={() => setRemoving(true)} />
        )}
      </div>
      <ul className="violations">
        {violations.map((finding) => (
          <li key={finding.clipUrl}>
            <button type="button" className="panel" onClick={() => setOpened(finding)}>
              <Thumbnail shown={finding} />
              <strong>{KIND_NAMES[finding.kind]}</strong>
              <span className="place">{finding.zone}</span>
              <small className="place">
                {clock(finding.start)} to {clock(finding.end)}
              </small>
            </button>
          </li>
        ))}
      </ul>
      {opened && (
        <Dialog
          title={`${KIND_NAMES[opened.kind]} at ${clock(opened.start)}`}
          wide
          onClose={() => setOpened(undefined)}
        >
          <EvidenceView shown={opened} place={name} />
        </Dialog>
      )}
      {removing && (
        <RemoveDialog
          list="uploads"
          item={upload}
          action="Delete"
          onClose={() => setRemoving(false)}
        >
          The video and what was found in it are deleted.
        </RemoveDialog>
      )}
    </section>
  );
}

export function UploadsPage() {
  const cameras = useQuery(camerasQuery).data ?? [];
  const [cameraId, setCameraId] = useState('');
  const [sent, setSent] = useState(0);
  const upload = useMutation({
    mutationFn: async (file: File) => {
      setSent(0);
      if (file.size > MAX_VIDEO_GIGABYTES * 1e9) {
        throw new Error(`${file.name} is larger than ${MAX_VIDEO_GIGABYTES} GB.`);
      }
      await sendFile(`/uploads${queryOf({ name: file.name, cameraId })}`, file, setSent);
    },
    onSuccess: () => refresh('uploads'),
  });
  return (
    <main className="page">
      <header>
        <h1>Uploads</h1>
        {useRole() !== 'viewer' && (
          <div className="row">
            <select
              aria-label="Rules"
              value={cameraId}
              onChange={({ target }) => setCameraId(target.value)}
            >
              <option value="">Helmet and vest everywhere</option>
              {cameras.map(({ id, name }) => (
                <option key={id} value={id}>
                  Zones of {name}
                </option>
              ))}
            </select>
            <FileButton
              className="primary"
              accept="video/*,.mkv,.ts,.dav,.h264,.h265"
              disabled={upload.isPending}
              onFiles={([file]) => upload.mutate(file)}
            >
              Upload a video
            </FileButton>
          </div>
        )}
      </header>
      {upload.isPending && <Bar label="Uploading" share={sent} />}
      <Problem error={upload.error} />
      <Loaded query={useQuery(uploadsQuery)} what="the uploads">
        {(uploads) =>
          uploads.length === 0 ? (
            <Empty icon={FileVideo} title="No uploads">
              <p>
                Upload a recorded video to find its violations. It is kept for {UPLOAD_KEPT_DAYS}{' '}
                days, and is no part of any site's record.
              </p>
            </Empty>
          ) : (
            uploads.map((one) => <UploadCard key={one.id} upload={one} />)
          )
        }
      </Loaded>
    </main>
  );
}
