import { newOperation, type Origin } from '../cache/fact.ts';
import { ELIGIBLE, NOT_ELIGIBLE, ROSTER, eligibleRecord } from '../cache/records/roster.ts';
import type { Decision } from '../cache/transact.ts';
import { candidatesInState } from '../database/facts.ts';
import { caughtUp } from '../flush/caught-up.ts';
import { chunks } from '../flush/compare.ts';
import { UserError } from '../process/user-error.ts';
import { peekStates, transactAll } from './bulk.ts';
import { batchNamed, currentRules, type Office } from './context.ts';

async function refuseStrangers({ cache }: Office, candidates: readonly string[]): Promise<void> {
  const unknown: string[] = [];
  for (const some of chunks(candidates, 4000)) {
    const states = await peekStates(cache, some, ROSTER);
    unknown.push(...some.filter((_, index) => states[index] === undefined));
  }
  if (unknown.length > 0)
    throw new UserError(`没有导入：有 ${unknown.length} 个考生号不在考生名单里：${unknown.slice(0, 20).join('、')}。`);
}

/** Replaces a supplementary round's list. Forms that are already saved stay, and still count. */
export async function importEligible(
  office: Office,
  batchName: string,
  candidates: readonly string[],
  origin: Origin,
): Promise<{ added: number; removed: number }> {
  const batch = batchNamed(await currentRules(office), batchName);
  if (!batch.supplementary)
    throw new UserError(`${batch.title}不是征集志愿，所有考生都能填报。征集志愿的批次要设 supplementary: true。`);
  await refuseStrangers(office, candidates);
  await caughtUp(office.cache, office.database, 30_000);

  const record = eligibleRecord(batch.name);
  const before = new Set(await candidatesInState(office.database, record, ELIGIBLE));
  const added = candidates.filter((candidate) => !before.delete(candidate));
  const change = { operation: newOperation(), origin };
  for (const [state, listed] of [
    [ELIGIBLE, added],
    [NOT_ELIGIBLE, [...before]],
  ] as const) {
    const decide = (): Decision<undefined> => ({ outcome: undefined, writes: { [record]: state } });
    for (const some of chunks(listed, 4000)) {
      await transactAll(
        office.cache,
        some.map((candidate) => ({ candidate, reads: [record], change, decide })),
      );
    }
  }
  return { added: added.length, removed: before.size };
}
