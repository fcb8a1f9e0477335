import { type Camera, MAX_ZONES, type Point, zonesInForce } from '@banksman/domain';
import { useMutation, useQuery } from '@tanstack/react-query';
import { EyeOff, Pentagon } from 'lucide-react';
import { useState } from 'react';
import { useLocation } from 'wouter';
import { CameraNotices } from '../cameras/camera-health.tsx';
import { CameraPage } from '../cameras/camera-page.tsx';
import { Screen } from '../live/screen.tsx';
import { Form } from '../parts/form.tsx';
import { replaced } from '../parts/lists.ts';
import { refresh } from '../server/changes.ts';
import { sitesQuery } from '../server/queries.ts';
import { request } from '../server/request.ts';
import { type Draft, draftOf, newDraft, type Purpose, zoneOf } from './draft.ts';
import { Shapes } from './shapes.tsx';
import { ZoneCard } from './zone-card.tsx';
import './zones.css';

/** What is offered to someone who finishes without clicking, to be moved with the keyboard. */
const SQUARE: Point[] = [
  [0.35, 0.35],
  [0.65, 0.35],
  [0.65, 0.65],
  [0.35, 0.65],
];

function whatIsMissing({ name, purpose, choices }: Draft): string | false {
  if (purpose === 'rules' && choices.length === 0) {
    return `Tick at least one thing for ${name}.`;
  }
  const hasNoDay = choices.some(({ schedule }) => schedule.some(({ days }) => days.length === 0));
  return (
    purpose === 'rules' && hasNoDay && `Choose at least one day for each of the hours of ${name}.`
  );
}

function Editor({ camera }: { camera: Camera }) {
  const [, navigate] = useLocation();
  const site = useQuery(sitesQuery).data?.find(({ id }) => id === camera.siteId);
  const [drafts, setDrafts] = useState(() => zonesInForce(camera.zones).map(draftOf));
  const [openKey, setOpenKey] = useState(drafts[0]?.key);
  const [sketch, setSketch] = useState<{ purpose: Purpose; corners: Point[] }>();
  const open = drafts.find(({ key }) => key === openKey);

  const save = useMutation({
    mutationFn: async (_fields: object) => {
      const unfinished = drafts.find(whatIsMissing);
      if (sketch || unfinished) {
        setOpenKey(unfinished?.key ?? openKey);
        throw new Error(
          (unfinished && whatIsMissing(unfinished)) || 'Finish or cancel the shape first.',
        );
      }
      await request('PUT', `/cameras/${camera.id}/zones`, { zones: drafts.map(zoneOf) });
    },
    onSuccess: () => refresh('cameras').then(() => navigate('/cameras')),
  });

  const canFinish = sketch && (sketch.corners.length === 0 || sketch.corners.length >= 3);
  function finish(): void {
    if (sketch && canFinish) {
      const draft = newDraft(
        sketch.corners.length > 0 ? sketch.corners : SQUARE,
        sketch.purpose,
        drafts,
      );
      setDrafts([...drafts, draft]);
      setOpenKey(draft.key);
      setSketch(undefined);
    }
  }

  const drawButton = (purpose: Purpose, Icon: typeof Pentagon, words: string) => (
    <button
      type="button"
      disabled={drafts.length >= MAX_ZONES}
      onClick={() => setSketch({ purpose, corners: [] })}
    >
      <Icon size={16} /> {words}
    </button>
  );

  return (
    <div className="beside">
      <div className="stack">
        <Screen camera={camera}>
          <Shapes
            drafts={drafts}
            open={open}
            sketch={sketch?.corners}
            onOpen={({ key }) => setOpenKey(key)}
            onReshape={(polygon) => open && setDrafts(replaced(drafts, { ...open, polygon }))}
            onSketch={(corners) => sketch && setSketch({ ...sketch, corners })}
            onFinish={finish}
          />
        </Screen>
        {sketch ? (
          <div className="row">
            <button type="button" className="primary" disabled={!canFinish} onClick={finish}>
              Finish shape
            </button>
            <button type="button" onClick={() => setSketch(undefined)}>
              Cancel
            </button>
            <small>Click each corner, then the first one again.</small>
          </div>
        ) : (
          <div className="row">
            {drawButton('rules', Pentagon, 'Draw a zone')}
            {drawButton('mask', EyeOff, 'Draw a privacy mask')}
            <small>
              Drag a corner or the middle of a side. Double-click a corner to remove it.
            </small>
          </div>
        )}
        <CameraNotices camera={camera} />
      </div>
      <Form action="Save" mutation={save}>
        {drafts.map((draft) => (
          <ZoneCard
            key={draft.key}
            draft={draft}
            isOpen={draft === open}
            onOpen={() => setOpenKey(draft.key)}
            onChange={(next) => setDrafts(replaced(drafts, next))}
            onRemove={() => setDrafts(drafts.filter((other) => other !== draft))}
          />
        ))}
        <small>
          A person is in a zone when their feet are.{' '}
          {site && `Hours are in ${site.timeZone} time. `}
          {drafts.every(({ purpose }) => purpose !== 'rules') &&
            'With no rules here, everyone needs a helmet and a vest.'}
        </small>
      </Form>
    </div>
  );
}

export function ZonesPage() {
  return (
    <CameraPage title="Zones">{(camera) => <Editor key={camera.id} camera={camera} />}</CameraPage>
  );
}
