import { basename } from 'node:path';
import { scaleBox, sourceScale } from '@banksman/domain';
import { closeUp, readPicture } from '@banksman/pictures';
import { MAX_PHOTO_SIDE } from '@banksman/vision';
import { renderToStaticMarkup } from 'react-dom/server';
import { percent, type Table } from '../table.ts';
import { MISTAKE_KINDS, type Mistake } from './mistakes.ts';
import type { Scores } from './score.ts';
import { tablesOf } from './tables.ts';

const SHOWN_OF_EACH_KIND = 12;
const CLOSE_UP_SIDE = 320;
const TICKS = [0, 50, 100];

const STYLE = `
  :root { color-scheme: light dark; --line: #8885; font: 15px/1.5 system-ui, sans-serif }
  body { max-width: 68rem; margin: 2rem auto; padding: 0 1rem }
  h1 { margin: 0 } h1 + p { margin-top: 0; overflow-wrap: anywhere }
  h2 { margin-top: 2.5rem }
  .scrolls { overflow-x: auto; margin: 1.5rem 0 }
  table { border-collapse: collapse; font-variant-numeric: tabular-nums; min-width: min(100%, 46rem) }
  th, td { padding: .25rem .75rem; text-align: right; border-bottom: 1px solid var(--line); white-space: pre }
  th:first-child, td:first-child { text-align: left }
  td:only-child { font-weight: 600; padding-top: .8rem }
  .grid { display: grid; grid-template-columns: repeat(auto-fill, minmax(10rem, 1fr)); gap: 1rem }
  .curves { grid-template-columns: repeat(auto-fill, minmax(12.5rem, 1fr)) }
  figure { margin: 0 } img { width: 100%; border-radius: 4px; display: block }
  figcaption { font-size: .85rem; overflow-wrap: anywhere }
  svg text { font-size: 7px; fill: currentColor; text-anchor: middle }
  svg path { fill: none; stroke: var(--line); stroke-width: .5 }
  svg polyline { fill: none; stroke: #2f7de1; stroke-width: 1.5 }
`;

function Figures({ heading, rows }: Table) {
  const cells = (row: Table['rows'][number]) =>
    row.map((cell, column) => (
      <td key={heading[column]} colSpan={row.length === 1 ? heading.length : undefined}>
        {cell}
      </td>
    ));
  return (
    <div className="scrolls">
      <table>
        <thead>
          <tr>
            {heading.map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.join()}>{cells(row)}</tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Curve({ name, ap50, precisions }: Scores['classes'][number]) {
  const points = precisions.map((precision, recall) => `${recall},${100 - 100 * precision}`);
  return (
    <figure>
      <figcaption>
        <b>{name}</b>, AP50 {percent(ap50)}
      </figcaption>
      <svg viewBox="-24 -6 132 128" role="img" aria-label={`Precision against recall for ${name}`}>
        {TICKS.map((tick) => (
          <g key={tick}>
            <path d={`M${tick} 0V100M0 ${tick}H100`} />
            <text x={tick} y={110}>
              {tick}
            </text>
            <text x={-8} y={102 - tick}>
              {tick}
            </text>
          </g>
        ))}
        <text x={50} y={119}>
          Recall, %
        </text>
        <text transform="translate(-17 50) rotate(-90)">Precision, %</text>
        <polyline points={points.join(' ')} />
      </svg>
    </figure>
  );
}

async function mistakeFigure({ kind, path, box, note }: Mistake) {
  const frame = await readPicture(path, MAX_PHOTO_SIDE);
  const jpeg = await closeUp(frame, scaleBox(box, 1 / sourceScale(frame)), CLOSE_UP_SIDE);
  return (
    <figure key={`${path}${box}`}>
      <img src={`data:image/jpeg;base64,${jpeg.toString('base64')}`} alt={`${kind}: ${note}`} />
      <figcaption title={path}>
        {basename(path)}, {note}
      </figcaption>
    </figure>
  );
}

async function mistakeSections(mistakes: Mistake[]) {
  const sections = [];
  for (const kind of MISTAKE_KINDS) {
    const all = mistakes.filter((one) => one.kind === kind).sort((a, b) => b.gravity - a.gravity);
    const figures = [];
    for (const mistake of all.slice(0, SHOWN_OF_EACH_KIND)) {
      figures.push(await mistakeFigure(mistake));
    }
    if (all.length > 0) {
      sections.push(
        <section key={kind}>
          <h3>
            {kind}: {all.length}
          </h3>
          <div className="grid">{figures}</div>
        </section>,
      );
    }
  }
  return sections;
}

/** One page that holds all it shows, and asks nothing of any server. */
export async function htmlReport(title: string, scores: Scores): Promise<string> {
  const mistakes = await mistakeSections(scores.mistakes);
  const page = (
    <html lang="en">
      <head>
        <meta charSet="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title}</title>
        <style>{STYLE}</style>
      </head>
      <body>
        <h1>Model accuracy</h1>
        <p>{title}</p>
        {tablesOf(scores).map((table) => (
          <Figures key={table.heading[0]} {...table} />
        ))}
        <h2>Precision and recall</h2>
        <div className="grid curves">
          {scores.classes
            .filter(({ labelled }) => labelled > 0)
            .map((one) => (
              <Curve key={one.name} {...one} />
            ))}
        </div>
        <h2>Worst mistakes</h2>
        <p>
          {mistakes.length > 0
            ? 'The surest first. Some may be faults in the labels.'
            : 'None on labelled people.'}
        </p>
        {mistakes}
      </body>
    </html>
  );
  return `<!doctype html>${renderToStaticMarkup(page)}`;
}
