import type { KubernetesObject, V1Job } from '@kubernetes/client-node';
import { quantityToScalar } from '@kubernetes/client-node/dist/util.js';
import type { Season } from '../../crds/season.ts';
import { storageOf } from '../resources/claims.ts';
import { EXTRA_RUN_MS, flushJob } from '../resources/flush.ts';
import type { Role } from '../resources/metadata.ts';
import { ignoring, type Client } from '../runtime/client.ts';
import type { Live, WatchedKind } from '../runtime/cluster.ts';
import { stuckPods } from './members.ts';

/** What is deleted once it is no longer desired. None of it holds data. */
const PRUNED: [WatchedKind, Role[]][] = [
  ['Ingress', ['web', 'office']],
  ['HorizontalPodAutoscaler', ['web']],
  ['Deployment', ['web']],
  ['PodDisruptionBudget', ['web']],
  ['Service', ['web']],
];

/** A policy is left to guard pods that are stopping or retired, and goes only when policies are turned off. */
const POLICIES: [WatchedKind, Role[]] = ['NetworkPolicy', ['web', 'cache', 'flush', 'office', 'database']];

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

function prune({ spec }: Season, live: Live, desired: KubernetesObject[]): Chore[] {
  const wanted = new Set(desired.map(({ kind, metadata }) => `${kind} ${metadata?.name}`));
  return [...PRUNED, ...(spec.network.policies ? [] : [POLICIES])].flatMap(([kind, roles]) =>
    roles
      .flatMap((role): KubernetesObject | [] => live.one(kind, role) ?? [])
      .filter(({ metadata }) => !wanted.has(`${kind} ${metadata?.name}`))
      .flatMap((found) => removal(kind, found, 'Deleted', 'which is no longer needed')),
  );
}

/** The only claims that the operator ever deletes, and only once the purge is on record in the status. */
function eraseCache(season: Season, live: Live): Chore[] {
  const claims = season.status?.purged ? live.all('PersistentVolumeClaim', 'cache') : [];
  return claims.flatMap((claim) => removal('PersistentVolumeClaim', claim, 'Purged', 'as the season is purged'));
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
    ...prune(season, live, desired),
    ...eraseCache(season, live),
    ...growClaims(season, live),
    ...stuckPods(live).flatMap((pod) => removal('Pod', pod, 'CacheRestart', 'which is outdated and cannot run')),
    ...tendFlush(live, now),
  ];
}
