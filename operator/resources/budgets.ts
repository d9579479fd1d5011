import type { V1ObjectMeta, V1PodDisruptionBudget } from '@kubernetes/client-node';
import type { Season } from '../../crds/season.ts';
import { owned, selectorOf, unowned } from './metadata.ts';

function budget(
  metadata: V1ObjectMeta,
  matchLabels: Record<string, string>,
  maxUnavailable: number | string,
): V1PodDisruptionBudget {
  return {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata,
    spec: { selector: { matchLabels }, maxUnavailable, unhealthyPodEvictionPolicy: 'AlwaysAllow' },
  };
}

export function webBudget(season: Season): V1PodDisruptionBudget {
  return budget(owned(season, 'web'), selectorOf(season, 'web'), '25%');
}

/** A cache pod is ready long before it has caught up, so evictions wait until every copy is current. */
export function cacheBudget(season: Season, copiesCurrent: boolean): V1PodDisruptionBudget {
  return budget(unowned(season, 'cache'), selectorOf(season, 'cache'), copiesCurrent ? 1 : 0);
}
