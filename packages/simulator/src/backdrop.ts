import type { Size } from '@banksman/domain';
import { Random } from './random.ts';

export const SCENE_SIZE: Size = { width: 960, height: 540 };
const HORIZON = 190;

function times(count: number, draw: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => draw(index)).join('');
}

function rect(x: number, y: number, width: number, height: number, fill: string): string {
  return `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${fill}"/>`;
}

function concreteFrame(x: number, bays: number, floors: number): string {
  const storey = (floor: number) => {
    const y = HORIZON - 44 * (floor + 1);
    return (
      rect(x + 4, y, bays * 62, 44, '#4c525855') +
      times(bays + 1, (bay) => rect(x + bay * 62, y, 9, 44, '#a3a5a3')) +
      rect(x - 8, y - 3, bays * 62 + 25, 8, '#c2c3bf')
    );
  };
  return times(floors, storey);
}

function crane(x: number): string {
  const mast = times(11, (index) => `M${x} ${HORIZON - index * 15} l12 -7.5 l-12 -7.5`);
  const jib = times(22, (index) => `M${x - 60 + index * 13} 34 l6.5 -9 l6.5 9`);
  return `<path d="M${x} ${HORIZON}V14 M${x + 12} ${HORIZON}V14 M${x - 60} 34h286 M${x - 54} 25h274
    ${mast} ${jib}" stroke="#c99a2e" stroke-width="2" fill="none"/>
    <path d="M${x + 170} 34v62" stroke="#333"/>${rect(x - 58, 34, 26, 15, '#77797a')}`;
}

function hoarding(colour: string): string {
  const panel = (index: number) => rect(index * 60, HORIZON - 24, 1.5, 44, '#00000040');
  return rect(0, HORIZON - 24, 960, 44, colour) + times(16, panel);
}

function cabin(x: number, colour: string): string {
  const y = HORIZON - 48;
  return `${rect(x - 6, y + 92, 212, 8, '#00000030')}${rect(x, y, 200, 94, colour)}
    ${times(20, (rib) => rect(x + rib * 10, y, 2, 94, '#00000018'))}
    ${rect(x - 3, y - 4, 206, 6, '#50555a')}${rect(x + 20, y + 24, 52, 30, '#33444f')}
    ${rect(x + 86, y + 24, 52, 30, '#33444f')}${rect(x + 152, y + 16, 34, 78, '#5b6670')}`;
}

function bricks(x: number, y: number): string {
  const brick = (index: number) =>
    rect(x + (index % 5) * 15, y - 14 - Math.floor(index / 5) * 8, 14, 7, '#a2553b');
  return rect(x - 3, y - 6, 80, 6, '#8a6c45') + times(25, brick);
}

function pipes(x: number, y: number): string {
  const pipe = (index: number) => `<circle cx="${x + index * 13}" cy="${y - 12 - (index % 2) * 21}"
    r="11" fill="#3c3f41" stroke="#b4b6b4" stroke-width="4"/>`;
  return times(7, pipe);
}

function cone(x: number, y: number): string {
  return `<path d="M${x - 10} ${y} l8 -32 h4 l8 32Z" fill="#ea5b1e"/>
    <path d="M${x - 6.5} ${y - 14} l2 -8 h9 l2 8Z" fill="#eee"/>${rect(x - 14, y, 28, 4, '#2a2a2a')}`;
}

function ground(random: Random): string {
  const soil = random.pick(['#a08d72', '#94918a', '#a99578', '#85827d']);
  const patch = () => `<ellipse cx="${random.between(0, 960)}" cy="${random.between(230, 540)}"
    rx="${random.between(30, 150)}" ry="${random.between(4, 20)}" opacity=".05"
    fill="${random.pick(['#000', '#fff'])}"/>`;
  const stone = () => {
    const size = random.between(1, 3.5);
    const shade = random.pick(['#00000030', '#ffffff30']);
    return rect(random.between(0, 960), random.between(215, 540), size * 1.6, size, shade);
  };
  const bend = random.between(300, 600);
  const rut = (side: number) => `<path d="M${bend + side * 40} 210 Q${bend + 90 + side * 90} 340
    ${bend - 160 + side * 190} 550" stroke="#000" opacity=".07" stroke-width="18" fill="none"/>`;
  return rect(0, HORIZON, 960, 350, soil) + times(50, patch) + times(2, rut) + times(700, stone);
}

/** An empty building site. Each seed lays it out differently. */
export function drawBackdrop(seed: number): string {
  const random = new Random(seed);
  const block = (index: number) => {
    const height = random.between(35, 90);
    return rect(index * 64, HORIZON - height, random.between(40, 62), height, '#a9b7c2');
  };
  const cabinX = random.pick([30, 720]);
  const storesX = cabinX < 400 ? random.between(480, 600) : random.between(40, 200);
  const conesX = random.between(60, 620);
  return `<linearGradient id="sky" x2="0" y2="1"><stop stop-color="#8fb4d4"/>
    <stop offset="1" stop-color="#dbe4e8"/></linearGradient>
    ${rect(0, 0, 960, HORIZON, 'url(#sky)')}${times(15, block)}${crane(random.between(90, 700))}
    ${concreteFrame(random.between(180, 460), random.pick([4, 5, 6]), random.pick([2, 3]))}
    ${ground(random)}${hoarding(random.pick(['#2f5878', '#3c6450', '#59616b']))}
    ${cabin(cabinX, random.pick(['#d9dcd8', '#7e9bb0', '#b9bda6']))}
    ${bricks(storesX, 250)}${bricks(storesX + 92, 256)}${pipes(storesX + 220, 252)}
    ${times(4, (index) => cone(conesX + index * 85, 526))}`;
}
