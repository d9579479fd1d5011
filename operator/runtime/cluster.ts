import type { Season } from '../../crds/season.ts';
import { COMPONENT, INSTANCE, MANAGED_BY, nameOf, OPERATOR, type Role } from '../resources/metadata.ts';
import type { Kinds } from './kinds.ts';
import { Mirror } from './mirror.ts';

// No Secrets: the operator may not list them.
const WATCHED = [
  'ConfigMap',
  'CronJob',
  'Deployment',
  'HorizontalPodAutoscaler',
  'Ingress',
  'Job',
  'NetworkPolicy',
  'PersistentVolumeClaim',
  'Pod',
  'PodDisruptionBudget',
  'Service',
  'StatefulSet',
] as const;

export type WatchedKind = (typeof WATCHED)[number];

/** The objects that exist for one season. Reading them makes no call. */
export interface Live {
  /** The object named after the role. */
  one<K extends WatchedKind>(kind: K, role: Role): Kinds[K] | undefined;
  all<K extends WatchedKind>(kind: K, role: Role): Kinds[K][];
}

/** Every season, and every object that the operator made, as the watches last saw them. */
export class Cluster {
  readonly seasons: Mirror<'EnrollmentSeason'>;
  readonly made: { [K in WatchedKind]: Mirror<K> };

  /** Without a namespace, the whole cluster. */
  constructor(namespace: string | undefined) {
    this.seasons = new Mirror('EnrollmentSeason', { namespace, labelSelector: '' });
    const selection = { namespace, labelSelector: `${MANAGED_BY}=${OPERATOR}` };
    this.made = Object.fromEntries(WATCHED.map((kind) => [kind, new Mirror(kind, selection)])) as Cluster['made'];
  }

  get mirrors(): Pick<Mirror<WatchedKind>, 'run' | 'synced'>[] {
    return [this.seasons, ...Object.values(this.made)];
  }

  liveOf(season: Season): Live {
    const { namespace, name } = season.metadata;
    return {
      one: (kind, role) => this.made[kind].get({ namespace, name: nameOf(season, role) }),
      all: (kind, role) =>
        this.made[kind]
          .all()
          .filter(({ metadata = {} }) => metadata.namespace === namespace && metadata.labels?.[INSTANCE] === name)
          .filter(({ metadata = {} }) => metadata.labels?.[COMPONENT] === role),
    };
  }
}
