import * as office from '../../workloads/office/export.ts';
import { onSeason, showProgress, type SeasonOptions } from '../on-season.ts';
import { reporterFor, writeOutput } from '../streams.ts';

type Options = SeasonOptions & { batch: string; out: string; format?: office.ExportRequest['format'] };

export async function exportBatch(options: Options): Promise<void> {
  const { batch, out, format = /\.xlsx$/i.test(out) ? 'xlsx' : 'csv' } = options;
  const { forms, rows, seal } = await onSeason(options, (season) =>
    writeOutput(out, (stream) => office.exportBatch(season, { batch, format }, stream, showProgress())),
  );
  const standing = seal ? `已封存（第 ${seal.number} 次），摘要 ${seal.digest}` : '批次还没有封存，这是临时结果';
  reporterFor(out)(`导出 ${forms} 份志愿，共 ${rows} 行。${standing}。`);
}
