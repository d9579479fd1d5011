import { planName, sealName } from '../cache/documents.ts';
import { latestContent, latestDocumentTimes } from '../database/documents.ts';
import { isSealed, type Seal } from '../rules/season.ts';
import { currentRules, type Office } from './context.ts';

/** Each batch's plan and seal, as text. It holds nothing personal, so it needs no sign-in. */
export async function overview(office: Office): Promise<string> {
  const { title, batches } = await currentRules(office);
  const documents = await latestDocumentTimes(office.database);
  const lines = [title, ''];
  for (const batch of batches) {
    const seal = await latestContent<Seal>(office.database, sealName(batch.name));
    const plan = documents.has(planName(batch.name)) ? '招生计划已导入' : '招生计划未导入';
    const sealed = isSealed(batch, seal) ? `已封存 ${seal.forms} 份志愿，摘要 ${seal.digest}` : '未封存';
    lines.push(`${batch.title}（${batch.name}）：${plan}，${sealed}`);
  }
  return `${lines.join('\n')}\n`;
}
