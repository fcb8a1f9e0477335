import { areaOf, hullOf, MAX_CORNERS, type Point } from '@banksman/domain';
import { type KeyboardEvent, type PointerEvent, useRef } from 'react';
import type { Draft } from './draft.ts';

const NUDGE = 0.005;
const ARROWS: Record<string, Point> = {
  ArrowLeft: [-NUDGE, 0],
  ArrowRight: [NUDGE, 0],
  ArrowUp: [0, -NUDGE],
  ArrowDown: [0, NUDGE],
};
/** A corner this near the picture's edge is meant to be on it, where feet that are cut off stand. */
const SNAP = 0.012;

function withinPicture([x, y]: Point, snap = 0): Point {
  const fraction = (value: number) =>
    value <= snap ? 0 : value >= 1 - snap ? 1 : Math.round(value * 1e4) / 1e4;
  return [fraction(x), fraction(y)];
}

function placed([x, y]: Point) {
  return { left: `${100 * x}%`, top: `${100 * y}%` };
}

interface Props {
  drafts: Draft[];
  open: Draft | undefined;
  /** The corners so far, while a new shape is being drawn. */
  sketch: Point[] | undefined;
  onOpen(draft: Draft): void;
  onReshape(polygon: Point[]): void;
  onSketch(corners: Point[]): void;
  onFinish(): void;
}

/** The polygons over a picture, and the handles of the open one. */
export function Shapes({ drafts, open, sketch, onOpen, onReshape, onSketch, onFinish }: Props) {
  const surface = useRef<HTMLDivElement>(null);
  const dragged = useRef<number>(undefined);
  const polygon = sketch ? [] : (open?.polygon ?? []);

  function pointOf({ clientX, clientY }: PointerEvent): Point {
    const {
      left = 0,
      top = 0,
      width = 1,
      height = 1,
    } = surface.current?.getBoundingClientRect() ?? {};
    return withinPicture([(clientX - left) / width, (clientY - top) / height], SNAP);
  }

  function grab(event: PointerEvent, corner: number): void {
    dragged.current = corner;
    event.currentTarget.setPointerCapture(event.pointerId);
  }

  function removeCorner(corner: number): void {
    onReshape(polygon.length > 3 ? polygon.toSpliced(corner, 1) : polygon);
  }

  function onCornerKey(event: KeyboardEvent, corner: number, [x, y]: Point): void {
    const step = ARROWS[event.key];
    if (step) {
      event.preventDefault();
      const times = event.shiftKey ? 10 : 1;
      onReshape(polygon.with(corner, withinPicture([x + times * step[0], y + times * step[1]])));
    } else if (event.key === 'Delete' || event.key === 'Backspace') {
      removeCorner(corner);
    }
  }

  const middles = polygon.map(([x, y], corner): Point => {
    const [nextX, nextY] = polygon[(corner + 1) % polygon.length] ?? [x, y];
    return withinPicture([(x + nextX) / 2, (y + nextY) / 2]);
  });
  const addCorner = (after: number, point: Point) =>
    onReshape(polygon.toSpliced(after + 1, 0, point));
  const largestFirst = drafts.toSorted((a, b) => areaWithin(b.polygon) - areaWithin(a.polygon));

  return (
    <div
      ref={surface}
      className="shapes"
      data-drawing={Boolean(sketch)}
      onPointerDown={(event) =>
        sketch && sketch.length < MAX_CORNERS && onSketch([...sketch, pointOf(event)])
      }
      onPointerMove={(event) =>
        dragged.current !== undefined && onReshape(polygon.with(dragged.current, pointOf(event)))
      }
      onLostPointerCapture={() => {
        dragged.current = undefined;
      }}
    >
      <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden>
        {largestFirst.map((draft) => (
          <polygon
            key={draft.key}
            points={draft.polygon.join(' ')}
            data-purpose={draft.purpose}
            data-no-entry={draft.choices.some(({ demand }) => demand === 'no_entry')}
            data-open={draft === open && !sketch}
            onPointerDown={() => sketch || onOpen(draft)}
          />
        ))}
        {sketch && <polyline points={sketch.join(' ')} />}
      </svg>
      {(polygon.length < MAX_CORNERS ? middles : []).map((point, corner) => (
        <button
          key={corner}
          type="button"
          className="handle middle"
          aria-label={`Add a corner after corner ${corner + 1}`}
          style={placed(point)}
          onPointerDown={(event) => {
            addCorner(corner, point);
            grab(event, corner + 1);
          }}
          onClick={({ detail }) => detail === 0 && addCorner(corner, point)}
        />
      ))}
      {polygon.map((point, corner) => (
        <button
          key={corner}
          type="button"
          className="handle"
          aria-label={`Corner ${corner + 1}`}
          style={placed(point)}
          onPointerDown={(event) => grab(event, corner)}
          onKeyDown={(event) => onCornerKey(event, corner, point)}
          onDoubleClick={() => removeCorner(corner)}
        />
      ))}
      {sketch?.map((point, corner) => (
        <button
          key={corner}
          type="button"
          className="handle"
          aria-label="Close the shape"
          style={placed(point)}
          onPointerDown={(event) => {
            event.stopPropagation();
            onFinish();
          }}
        />
      ))}
    </div>
  );
}

function areaWithin(polygon: Point[]): number {
  return areaOf(hullOf(polygon.map(([x, y]) => [1000 * x, 1000 * y, 0, 0])));
}
