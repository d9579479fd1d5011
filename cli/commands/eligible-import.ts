import { describeProblems } from '../../workloads/files/problem.ts';
import { readEligible } from '../../workloads/files/roster/read.ts';
import * as office from '../../workloads/office/eligible-import.ts';
import { UserError } from '../../workloads/process/user-error.ts';
import { onSeason, type SeasonOptions } from '../on-season.ts';
import { openInput } from '../streams.ts';

export async function importEligible(file: string, options: SeasonOptions & { batch: string }): Promise<void> {
  const { candidates, problems } = await readEligible(openInput(file));
  if (problems.length > 0) throw new UserError(`没有导入：\n${describeProblems(problems)}`);
  const { added, removed } = await onSeason(options, (season) =>
    office.importEligible(season, options.batch, candidates, { by: 'office' }),
  );
  console.log(`名单现有 ${candidates.length} 名考生：新增 ${added} 名，移出 ${removed} 名。`);
}
