import type { KubernetesObject } from '@kubernetes/client-node';
import type { Season } from '../../crds/season.ts';
import { webPodsAt } from '../schedule/pods.ts';
import { cacheBudget, webBudget } from './budgets.ts';
import { cacheScript, cacheService, cacheStatefulSet } from './cache.ts';
import { databaseService, databaseStatefulSet } from './database.ts';
import { flushCronJob } from './flush.ts';
import type { Images } from './images.ts';
import { archiveClaim, officeDeployment } from './office.ts';
import { programService } from './program.ts';
import { webAutoscaler, webDeployment, webIngress } from './web.ts';

/** On the way to Archived or to deletion, web stops first, and the cache only once its journal is empty. */
export type Stage = 'serving' | 'draining' | 'drained';

export interface Situation {
  now: number;
  images: Images;
  stage: Stage;
  /** The Secret that holds the database's address is there. */
  databaseKnown: boolean;
  /** Every shard has all its copies. */
  copiesCurrent: boolean;
  /** More than the season asks for while the extra pods still hold a copy that is needed. */
  cachePods: number;
}

function stores(season: Season, situation: Situation): KubernetesObject[] {
  const { images, stage, databaseKnown, copiesCurrent, cachePods } = situation;
  const { database } = season.spec;
  const drained = stage === 'drained';
  return [
    ...(database?.managed ? [databaseService(season), databaseStatefulSet(season, images.database)] : []),
    cacheScript(season),
    cacheService(season),
    cacheStatefulSet(season, images.cache, cachePods, drained),
    cacheBudget(season, copiesCurrent),
    ...(database ? [flushCronJob(season, images.zhiyuan, drained || !databaseKnown)] : []),
  ];
}

function office(season: Season, { images }: Situation): KubernetesObject[] {
  if (!season.spec.database) return [];
  return [archiveClaim(season), officeDeployment(season, images.zhiyuan), programService(season, 'office')];
}

function web(season: Season, { images, now }: Situation): KubernetesObject[] {
  const { ingress } = season.spec;
  return [
    webDeployment(season, images.zhiyuan),
    webAutoscaler(season, webPodsAt(season, now)),
    webBudget(season),
    programService(season, 'web'),
    ...(ingress ? [webIngress(season, ingress)] : []),
  ];
}

/** Everything that the operator applies for a season, but for the Secrets that it generates. */
export function desiredObjects(season: Season, situation: Situation): KubernetesObject[] {
  return [
    ...stores(season, situation),
    // What a season in deletion owns belongs to the garbage collector.
    ...(season.metadata.deletionTimestamp ? [] : office(season, situation)),
    ...(situation.stage === 'serving' ? web(season, situation) : []),
  ];
}
