import { pipeline } from 'node:stream/promises';
import { stringify } from 'csv-stringify/sync';
import { rowOf, type Format, type Rows } from './format.ts';

const CHUNK = 64_000;
const NEEDS_CARE = /[",;\r\n\t=+\-@＝＋－＠]/;

/** Puts `'` before a cell that a spreadsheet would run. */
const escaped = (text: string): string =>
  NEEDS_CARE.test(text) ? stringify([[text]], { escape_formulas: true, eof: false, quoted_match: /[\r\n;\t]/ }) : text;

const line = (row: string): string => `${row.slice(1)}\r\n`;

async function* text(header: string[], rows: Rows): AsyncGenerator<string> {
  // Without the byte-order mark, Excel reads the file as GBK.
  let chunk = `\uFEFF${line(rowOf(CSV, header))}`;
  for await (const some of rows) {
    for (const row of some) chunk += line(row);
    if (chunk.length < CHUNK) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

export const CSV: Format = {
  cell: (text) => `,${escaped(text)}`,
  write: (out, header, rows) => pipeline(text(header, rows), out),
};
