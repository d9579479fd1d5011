import type { Writable } from 'node:stream';
import { planName, sealName } from '../cache/documents.ts';
import { countedForms } from '../database/counted-forms.ts';
import { latestContent } from '../database/documents.ts';
import { writeExport, type Exported } from '../files/export/write.ts';
import { caughtUp } from '../flush/caught-up.ts';
import { UserError } from '../process/user-error.ts';
import { indexPlan, type PlanRow } from '../rules/plan.ts';
import { isSealed, type Seal } from '../rules/season.ts';
import { batchNamed, currentRules, type Office, type Progress } from './context.ts';

export interface ExportRequest {
  batch: string;
  format: 'csv' | 'xlsx';
}

/** Writes the forms that count, and ends `out`. It throws rather than finish a file that disagrees with its seal. */
export async function exportBatch(
  office: Office,
  request: ExportRequest,
  out: Writable,
  progress: Progress,
): Promise<Exported & { seal?: Seal }> {
  const { cache, database } = office;
  const batch = batchNamed(await currentRules(office), request.batch);
  const latest = await latestContent<Seal>(database, sealName(batch.name));
  const seal = isSealed(batch, latest) ? latest : undefined;
  // Even a provisional export has every save that was acknowledged before it began, unless there is no cache to ask.
  if (!seal && cache.primaries.length > 0) await caughtUp(cache, database, 30_000);

  async function* forms(): ReturnType<typeof countedForms> {
    let done = 0;
    for await (const form of countedForms(database, batch)) {
      progress('导出', ++done, seal?.forms);
      yield form;
    }
  }
  const plan = indexPlan((await latestContent<PlanRow[]>(database, planName(batch.name))) ?? []);
  const exported = await writeExport(out, request.format, { batch, plan, seal, forms: forms() });
  if (seal && exported.digest !== seal.digest) {
    throw new UserError(
      `导出的 ${exported.forms} 份志愿与封存时的 ${seal.forms} 份不一致，不能使用。数据库可能正在恢复，或者被改动过；请运行 zhiyuan verify。`,
    );
  }
  return { ...exported, seal };
}
