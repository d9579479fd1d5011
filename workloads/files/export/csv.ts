import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { stringify } from 'csv-stringify/sync';

/** Rows, a few at a time. */
export type Rows = AsyncIterable<string[][]>;

const CHUNK = 64_000;

/** Puts `'` before a cell that a spreadsheet would run. */
const escaped = (row: string[]): string =>
  stringify([row], { escape_formulas: true, record_delimiter: 'windows', quoted_match: /[\r\n;\t]/ });

const NEEDS_CARE = /[",;\r\n\t=+\-@＝＋－＠]/;

/** Cells repeat down a column, mostly as the very same string, so each is examined only when it changes. */
function lineWriter(): (row: string[]) => string {
  const plainAbove: string[] = [];
  const isPlain = (cell: string, column: number): boolean => {
    if (cell === plainAbove[column]) return true;
    if (NEEDS_CARE.test(cell) && escaped([cell]) !== `${cell}\r\n`) return false;
    plainAbove[column] = cell;
    return true;
  };
  return (row) => (row.every(isPlain) ? `${row.join()}\r\n` : escaped(row));
}

async function* text(header: string[], rows: Rows): AsyncGenerator<string> {
  // Without the byte-order mark, Excel reads the file as GBK.
  let chunk = `\uFEFF${escaped(header)}`;
  const line = lineWriter();
  for await (const some of rows) {
    for (const row of some) chunk += line(row);
    if (chunk.length < CHUNK) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

export async function writeCsv(out: Writable, header: string[], rows: Rows): Promise<void> {
  await pipeline(text(header, rows), out);
}
