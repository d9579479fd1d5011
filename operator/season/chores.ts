import type { KubernetesObject, V1Job } from '@kubernetes/client-node';
import { quantityToScalar } from '@kubernetes/client-node/dist/util.js';
import type { Season } from '../../crds/season.ts';
import { storageOf } from '../resources/claims.ts';
import { EXTRA_RUN_MS, flushJob } from '../resources/flush.ts';
import { ignoring, type Client } from '../runtime/client.ts';
import type { Live, WatchedKind } from '../runtime/cluster.ts';
import { stuckPods } from './members.ts';

const WEB_KINDS = ['Ingress', 'HorizontalPodAutoscaler', 'Deployment', 'PodDisruptionBudget', 'Service'] as const;

/** A change that applying the desired objects does not make. */
export interface Chore {
  reason: string;
  /** Completes "Could not …". */
  action: string;
  run(client: Client): Promise<unknown>;
}

function removal(kind: WatchedKind, { metadata = {} }: KubernetesObject, reason: string, why: string): Chore[] {
  if (metadata.deletionTimestamp) return [];
  return [
    { reason, action: `delete ${kind} ${metadata.name}, ${why}`, run: (client) => client.remove(kind, metadata) },
  ];
}

function pruneWeb(live: Live, desired: KubernetesObject[]): Chore[] {
  return WEB_KINDS.flatMap((kind) => {
    const found = live.one(kind, 'web');
    const wanted = desired.some((object) => object.kind === kind && object.metadata?.name === found?.metadata?.name);
    return found && !wanted ? removal(kind, found, 'Deleted', 'which is no longer needed') : [];
  });
}

function growClaims(season: Season, live: Live): Chore[] {
  return (['cache', 'office', 'database'] as const).flatMap((role) => {
    const storage = storageOf(season, role).size;
    const patch = { spec: { resources: { requests: { storage } } } };
    return live
      .all('PersistentVolumeClaim', role)
      .filter(({ metadata, status }) => status?.phase === 'Bound' && !metadata?.deletionTimestamp)
      .filter(({ spec }) => quantityToScalar(spec?.resources?.requests?.storage ?? '') < quantityToScalar(storage))
      .map(({ metadata = {} }) => ({
        reason: 'VolumeGrown',
        action: `grow claim ${metadata.name} to ${storage}`,
        run: (client: Client) => client.merge('PersistentVolumeClaim', metadata, patch),
      }));
  });
}

function isFinished({ status }: V1Job): boolean {
  return status?.conditions?.some(({ type, status }) => status === 'True' && /^(Complete|Fail)/.test(type)) ?? false;
}

/** Nobody waits for the next minute: not a new season, and not one whose runs have all died. */
function tendFlush(live: Live, now: number): Chore[] {
  const cronJob = live.one('CronJob', 'flush');
  const jobs = live.all('Job', 'flush');
  const running = jobs.filter((job) => !isFinished(job));
  if (cronJob?.spec?.suspend) return running.flatMap((job) => removal('Job', job, 'Deleted', 'as flush is suspended'));
  const isRecent = ({ metadata }: V1Job): boolean => now - Date.parse(`${metadata?.creationTimestamp}`) < EXTRA_RUN_MS;
  if (!cronJob || running.length > 0 || jobs.some(isRecent)) return [];
  const job = flushJob(cronJob, now);
  return [
    {
      reason: 'FlushStarted',
      action: 'start a flush run',
      run: (client) => client.create('Job', job).catch(ignoring(409)),
    },
  ];
}

export function choresOf(season: Season, live: Live, desired: KubernetesObject[], now: number): Chore[] {
  return [
    ...pruneWeb(live, desired),
    ...growClaims(season, live),
    ...stuckPods(live).flatMap((pod) => removal('Pod', pod, 'CacheRestart', 'which is outdated and cannot run')),
    ...tendFlush(live, now),
  ];
}
