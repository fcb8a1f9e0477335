/** A heading and rows, for the terminal or a page. The first column is text; the rest are figures. */
export interface Table {
  heading: string[];
  rows: (string | number)[][];
}

export function percent(share: number | null): string {
  return share === null ? '-' : (share * 100).toFixed(1);
}

export function tableText({ heading, rows }: Table, figuresFrom = 1): string {
  const lines = [heading, ...rows].map((row) => row.map(String));
  const widths = heading.map((_, column) =>
    Math.max(...lines.map((line) => line[column]?.length ?? 0)),
  );
  const padded = (cell: string, column: number) =>
    column < figuresFrom ? cell.padEnd(widths[column] ?? 0) : cell.padStart(widths[column] ?? 0);
  return lines.map((line) => line.map(padded).join('   ').trimEnd()).join('\n');
}
