import type { Writable } from 'node:stream';
import { UserError } from '../../process/user-error.ts';
import type { Track } from '../../rules/candidate.ts';
import type { Choice, CountedForm } from '../../rules/form.ts';
import { offeredRows, type Plan, type PlanRow } from '../../rules/plan.ts';
import type { BatchRules } from '../../rules/season.ts';
import { beijingTime } from '../../rules/time.ts';
import { FormsDigest } from '../digest.ts';
import { type Rows, writeCsv } from './csv.ts';
import { writeXlsx } from './xlsx.ts';

/** The track tells apart two majors that have the same codes. */
export type ExportedForm = CountedForm & { track?: Track };

export interface Export {
  batch: Pick<BatchRules, 'shape' | 'majorsPerChoice'>;
  plan: Plan;
  /** What the 状态 column says. */
  status: string;
  /** The digest of the seal that the forms are under, if any. */
  sealDigest?: string;
  /** In byte order of 考生号. */
  forms: AsyncIterable<ExportedForm>;
}

export interface Exported {
  forms: number;
  rows: number;
  digest: string;
}

const NOT_IN_PLAN = '（不在现行计划中）';

export function headerOf(majors: number): string[] {
  const numbered = (name: string): string[] => Array.from({ length: majors }, (_, index) => `${name}${index + 1}`);
  const codes = ['考生号', '志愿序号', '院校代码', '专业组代码', ...numbered('专业代码'), '服从调剂', '回执码'];
  return [...codes, '姓名', '院校名称', ...numbered('专业名称'), '版本', '保存时间', '状态', '封存摘要'];
}

const schoolName = (plan: Plan, { school }: Choice): string => plan.get(school)?.name ?? NOT_IN_PLAN;

function majorName(offered: readonly PlanRow[], major: string, track: Track | undefined): string {
  for (const row of offered) if (row.major === major && (row.track ?? track) === track) return row.majorName;
  const names = offered.filter((row) => row.major === major).map((row) => row.majorName);
  return [...new Set(names)].join(' / ') || NOT_IN_PLAN;
}

export function formRows(form: ExportedForm, { batch, plan, status }: Omit<Export, 'forms'>): string[][] {
  const places = Array.from({ length: batch.majorsPerChoice }, (_, index) => index);
  const [revision, savedAt] = [String(form.revision), beijingTime(Date.parse(form.savedAt))];
  const declined = batch.shape === 'Major' ? '' : '否';
  return form.choices.map((choice: Choice, index) => {
    if (choice.majors.length > places.length) {
      throw new UserError(`有志愿填了 ${choice.majors.length} 个专业，多于批次的 majorsPerChoice。请先把它改回去。`);
    }
    const offered = offeredRows(plan, choice) ?? [];
    // Pushed, not spread: a province has twenty million rows.
    const row = [form.candidate, String(index + 1), choice.school, choice.group ?? ''];
    for (const place of places) row.push(choice.majors[place] ?? '');
    row.push(choice.acceptsReassignment ? '是' : declined, form.receipt, form.name, schoolName(plan, choice));
    for (const major of row.slice(4, 4 + places.length)) row.push(major && majorName(offered, major, form.track));
    row.push(revision, savedAt, status, '');
    return row;
  });
}

/** Writes a row for each choice and ends `out`. The digest returned is of what was written: compare it with the seal's. */
export async function writeExport(out: Writable, format: 'csv' | 'xlsx', source: Export): Promise<Exported> {
  const digest = new FormsDigest();
  let written = 0;
  async function* rows(): Rows {
    for await (const form of source.forms) {
      digest.add(form);
      const own = formRows(form, source);
      if (source.sealDigest && written === 0) own[0]?.splice(-1, 1, source.sealDigest);
      written += own.length;
      yield own;
    }
  }
  await (format === 'csv' ? writeCsv : writeXlsx)(out, headerOf(source.batch.majorsPerChoice), rows());
  return { ...digest.finish(), rows: written };
}
