import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { stringify } from 'csv-stringify/sync';

/** Rows, a few at a time. */
export type Rows = AsyncIterable<string[][]>;

const CHUNK = 64_000;

/** Puts `'` before a cell that a spreadsheet would run. */
const lines = (rows: string[][]): string =>
  stringify(rows, { escape_formulas: true, record_delimiter: 'windows', quoted_match: /[\r\n;\t]/ });

async function* text(header: string[], rows: Rows): AsyncGenerator<string> {
  // Without the byte-order mark, Excel reads the file as GBK.
  let chunk = `\uFEFF${lines([header])}`;
  for await (const some of rows) {
    chunk += lines(some);
    if (chunk.length < CHUNK) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

export async function writeCsv(out: Writable, header: string[], rows: Rows): Promise<void> {
  await pipeline(text(header, rows), out);
}
