import type { Writable } from 'node:stream';
import { type Rows, writeCsv } from './csv.ts';
import { type Export, type Exported, type ExportedForm, formRows, headerOf } from './write.ts';
import { writeXlsx } from './xlsx.ts';

type Pair = [before: ExportedForm | undefined, after: ExportedForm | undefined];

/** Each candidate's form on both sides, which are in byte order of 考生号. */
async function* pairs(before: Export['forms'], after: Export['forms']): AsyncGenerator<Pair> {
  const earlier = before[Symbol.asyncIterator]();
  try {
    let next = await earlier.next();
    for await (const form of after) {
      for (; !next.done && next.value.candidate < form.candidate; next = await earlier.next())
        yield [next.value, undefined];
      const same = !next.done && next.value.candidate === form.candidate ? next.value : undefined;
      if (same) next = await earlier.next();
      yield [same, form];
    }
    for (; !next.done; next = await earlier.next()) yield [next.value, undefined];
  } finally {
    await earlier.return?.();
  }
}

/** Writes both forms of each candidate whose form differs, and ends `out`. */
export async function writeDifference(
  out: Writable,
  format: 'csv' | 'xlsx',
  before: Export,
  after: Export,
): Promise<Omit<Exported, 'digest'>> {
  const header = headerOf(after.batch.majorsPerChoice).slice(0, -1);
  const written = { forms: 0, rows: 0 };
  function side(label: string, form: ExportedForm | undefined, source: Export, owner: ExportedForm): string[][] {
    if (form) return formRows(form, source).map((row) => [label, ...row.slice(0, -1)]);
    const cells: Record<string, string> = { 考生号: owner.candidate, 姓名: owner.name, 状态: source.status };
    return [[`${label}（没有有效志愿）`, ...header.map((column) => cells[column] ?? '')]];
  }
  async function* rows(): Rows {
    for await (const [was, is] of pairs(before.forms, after.forms)) {
      const owner = is ?? was;
      if (!owner || was?.receipt === is?.receipt) continue;
      const own = [...side('变更前', was, before, owner), ...side('变更后', is, after, owner)];
      written.forms++;
      written.rows += own.length;
      yield own;
    }
  }
  await (format === 'csv' ? writeCsv : writeXlsx)(out, ['变更', ...header], rows());
  return written;
}
