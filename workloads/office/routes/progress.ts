// The season, its indicators and its messages. All of it is read from stored results.
import { z } from 'zod';
import { planName } from '../../cache/documents.ts';
import { pendingApprovals } from '../../database/approvals.ts';
import { latestDocumentTimes } from '../../database/documents.ts';
import { isSealed } from '../../rules/season.ts';
import type { ProgressView, SeasonView } from '../api.ts';
import { currentRules } from '../context.ts';
import * as indicators from '../indicators/read.ts';
import { outbox, retryMessages } from '../messages/failures.ts';
import { isResealing, sealsOf } from '../seals.ts';
import { audit } from '../staff/audit.ts';
import { LEVELS, PERMITS, depthOf, may, scopeName } from '../staff/roles.ts';
import { batchOf, line, type Call, type Route } from './route.ts';

async function season({ office, row }: Call): Promise<SeasonView> {
  const { database } = office;
  const { title, rehearsal = false, batches } = await currentRules(office);
  const times = await latestDocumentTimes(database);
  const view: SeasonView = { title, rehearsal, now: Date.now(), batches: [], pendingApprovals: 0 };
  for (const batch of batches) {
    const [seals, planTime] = [await sealsOf(database, batch.name), times.get(planName(batch.name))];
    view.batches.push({
      ...batch,
      planAt: planTime && Math.floor(planTime / 1000),
      sealed: isSealed(batch, seals[0]),
      resealing: await isResealing(database, batch.name),
      seals: may(row, PERMITS.bulk) ? seals.map((seal) => ({ ...seal, through: undefined })) : [],
    });
  }
  if (may(row, PERMITS.province)) view.pendingApprovals = (await pendingApprovals(database)).length;
  return view;
}

async function progress(call: Call): Promise<ProgressView> {
  const {
    office: { database },
    scope,
  } = call;
  const { name, closesAt } = await batchOf(call);
  const level = LEVELS[depthOf(scope)];
  return {
    counts: (await indicators.progressByBatch(database, scope)).find(({ batch }) => batch === name),
    places: level ? await indicators.progressByPlace(database, scope, name, level) : [],
    saves: await indicators.savesPerMinute(database, scope, name, Math.min(Date.now(), closesAt)),
    ...(await indicators.freshness(database)),
  };
}

async function retry({ office: { database }, request, actor, scope }: Call): Promise<{ retried: number }> {
  const { ids } = z.object({ ids: z.array(line(64)).max(200).optional() }).parse(request.body);
  await audit(database, actor, { action: 'retryMessages', detail: ids ? `${ids.length} 条` : scopeName(scope) });
  return { retried: await retryMessages(database, scope, ids) };
}

export const progressRoutes: Route[] = [
  { method: 'get', path: '/season', permit: PERMITS.progress, handle: season },
  {
    method: 'get',
    path: '/places',
    permit: PERMITS.progress,
    handle: ({ office, scope }) => indicators.places(office.database, scope),
  },
  { method: 'get', path: '/batches/:batch/progress', permit: PERMITS.progress, handle: progress },
  {
    method: 'get',
    path: '/batches/:batch/first-choices',
    permit: PERMITS.province,
    handle: async (call) => indicators.firstChoices(call.office.database, (await batchOf(call)).name),
  },
  {
    method: 'get',
    path: '/batches/:batch/addresses',
    permit: PERMITS.desk,
    handle: async (call) => indicators.sharedAddresses(call.office.database, call.scope, (await batchOf(call)).name),
  },
  {
    method: 'get',
    path: '/messages',
    permit: PERMITS.desk,
    handle: ({ office, scope }) => outbox(office.database, scope),
  },
  { method: 'post', path: '/messages/retry', permit: PERMITS.desk, handle: retry },
];
