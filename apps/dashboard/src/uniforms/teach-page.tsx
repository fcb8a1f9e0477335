import type { CropView, Uniform } from '@banksman/domain';
import { useQuery } from '@tanstack/react-query';
import { RefreshCw, Shirt, Trash2, Undo2 } from 'lucide-react';
import { useState } from 'react';
import { Redirect, useParams } from 'wouter';
import { RemoveDialog } from '../parts/remove-dialog.tsx';
import { Empty, Loaded, Problem } from '../parts/states.tsx';
import { cropsQuery, uniformsQuery } from '../server/queries.ts';
import { useRole } from '../server/role.ts';
import { CropCard } from './crop-card.tsx';
import { Progress } from './progress.tsx';
import { UploadPhotos, useUpload } from './upload-photos.tsx';
import { useMarking } from './use-marking.ts';

const VIEWS: Record<CropView, { name: string; none: string; why: string }> = {
  recent: {
    name: 'Recent people',
    none: 'Nobody to mark',
    why: 'People appear here soon after they pass a camera. Photos can be uploaded too.',
  },
  unsure: {
    name: 'Least sure',
    none: 'Nothing to ask yet',
    why: 'Once the uniform is ready, the people whom Banksman doubts most appear here.',
  },
  marked: { name: 'Marked', none: 'Nothing is marked', why: 'Start with the recent people.' },
};

function Teaching({ uniform }: { uniform: Uniform }) {
  const [view, setView] = useState<CropView>('recent');
  const [removing, setRemoving] = useState(false);
  const crops = useQuery(cropsQuery(uniform.id, view));
  const marking = useMarking(uniform.id);
  const uploading = useUpload(() => (view === 'recent' ? crops.refetch() : setView('recent')));
  const mayTeach = useRole() !== 'viewer';
  const hasMarks = Object.values(uniform.marked).some(Boolean);
  return (
    <>
      <header className="teaching">
        <div>
          <h1>{uniform.name}</h1>
          <div role="status">
            <Progress uniform={uniform} />
          </div>
        </div>
        {mayTeach && (
          <div className="actions">
            <button type="button" disabled={!hasMarks} onClick={() => marking.mutate('undo')}>
              <Undo2 size={16} /> Undo
            </button>
            <UploadPhotos uploading={uploading} />
            <button
              type="button"
              className="plain"
              aria-label={`Forget ${uniform.name}`}
              onClick={() => setRemoving(true)}
            >
              <Trash2 size={17} />
            </button>
          </div>
        )}
        <Problem error={marking.error ?? uploading.error} />
      </header>
      <small>
        Mark about ten people in the uniform and ten in other clothes, from the front and from
        behind. A mark is for the person in the middle. “Worn wrongly” is the uniform hanging open
        or half off. Heads are blanked out: only clothes are learnt. To use it, choose it in a
        camera's rules.
      </small>
      <div className="actions">
        {(Object.keys(VIEWS) as CropView[]).map((one) => (
          <button key={one} type="button" aria-pressed={one === view} onClick={() => setView(one)}>
            {VIEWS[one].name}
          </button>
        ))}
        <button
          type="button"
          className="plain"
          disabled={crops.isFetching}
          onClick={() => crops.refetch()}
        >
          <RefreshCw size={15} /> Show the latest
        </button>
      </div>
      <Loaded query={crops} what="the people">
        {(items) =>
          items.length === 0 ? (
            <Empty icon={Shirt} title={VIEWS[view].none}>
              <p>{VIEWS[view].why}</p>
            </Empty>
          ) : (
            <ul className="crops">
              {items.map((crop) => (
                <CropCard
                  key={crop.id}
                  crop={crop}
                  onChange={mayTeach ? marking.mutate : undefined}
                />
              ))}
            </ul>
          )
        }
      </Loaded>
      {removing && (
        <RemoveDialog
          list="uniforms"
          item={uniform}
          action="Forget"
          onClose={() => setRemoving(false)}
        >
          All its marks are deleted. This cannot be undone.
        </RemoveDialog>
      )}
    </>
  );
}

export function TeachPage() {
  const { id } = useParams();
  return (
    <main className="page">
      <Loaded query={useQuery(uniformsQuery)} what="the uniform">
        {(uniforms) => {
          const uniform = uniforms.find((one) => one.id === id);
          return uniform ? <Teaching key={id} uniform={uniform} /> : <Redirect to="/uniforms" />;
        }}
      </Loaded>
    </main>
  );
}
