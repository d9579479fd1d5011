import type { V1Pod } from '@kubernetes/client-node';
import type { Season } from '../../crds/season.ts';
import { CACHE_PORT, SHARDS } from '../resources/cache.ts';
import { nameOf } from '../resources/metadata.ts';
import type { Live } from '../runtime/cluster.ts';
import { cacheSize } from '../schedule/memory.ts';
import { podTrouble } from '../status/pods.ts';
import type { CacheMember } from '../topology/report.ts';
import { Obstacle } from './obstacle.ts';

function isOutdated(pod: V1Pod, live: Live): boolean {
  const { metadata, status } = live.one('StatefulSet', 'cache') ?? {};
  if (!status?.updateRevision || status.observedGeneration !== metadata?.generation) return false;
  return pod.metadata?.labels?.['controller-revision-hash'] !== status.updateRevision;
}

export function cachePods(live: Live): V1Pod[] {
  return live.all('Pod', 'cache').filter((pod) => !pod.metadata?.deletionTimestamp);
}

export function cacheMembers(season: Season, live: Live): CacheMember[] {
  const pods = cachePods(live);
  return Array.from({ length: cacheSize(season).pods }, (_, ordinal) => {
    const name = `${nameOf(season, 'cache')}-${ordinal}`;
    const pod = pods.find(({ metadata }) => metadata?.name === name);
    if (!pod) return { name, port: CACHE_PORT };
    const outdated = isOutdated(pod, live);
    return { name, port: CACHE_PORT, host: pod.status?.podIP, machine: pod.spec?.nodeName, outdated };
  });
}

/** Outdated pods that cannot run. They hold no live copy, and the edit that outdated them may be their cure. */
export function stuckPods(live: Live): V1Pod[] {
  return cachePods(live).filter(
    (pod) => isOutdated(pod, live) && (pod.status?.phase === 'Pending' || podTrouble(pod) !== undefined),
  );
}

/** The API server keeps a season's layout fixed, but not that of a new season which adopts an old one's volumes. */
export function checkLayout(season: Season, live: Live): void {
  const { shards } = season.spec.cache;
  const claims = live.all('PersistentVolumeClaim', 'cache').map(({ metadata = {} }) => metadata);
  const stored = claims.map(({ annotations }) => Number(annotations?.[SHARDS] ?? shards)).find((n) => n !== shards);
  const pods = Math.max(0, ...claims.map(({ name = '' }) => Number(name.split('-').at(-1)) + 1));
  if (stored === undefined && pods <= cacheSize(season).pods) return;
  throw new Obstacle(
    'LayoutDiffers',
    `An earlier season of this name left cache volumes for ${stored ?? shards} shards on ${pods} pods. ` +
      'Create the season again with that layout, or delete those claims if their journal was drained.',
  );
}
