import type { V1Container, V1EnvVar, V1PodSpec, V1PodTemplateSpec } from '@kubernetes/client-node';
import type { Season } from '../../crds/season.ts';
import { labelsOf, selectorOf, type Role } from './metadata.ts';

export function fromSecret(variable: string, name: string, key: string): V1EnvVar {
  return { name: variable, valueFrom: { secretKeyRef: { name, key } } };
}

/** A one-container pod that the `restricted` Pod Security level admits, writable only in /tmp and its volumes. */
export function podTemplate(
  season: Season,
  role: Role,
  user: number,
  container: Omit<V1Container, 'name'>,
  pod: Partial<V1PodSpec> = {},
): V1PodTemplateSpec {
  return {
    metadata: { labels: labelsOf(season, role) },
    spec: {
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      securityContext: {
        runAsNonRoot: true,
        runAsUser: user,
        runAsGroup: user,
        fsGroup: user,
        fsGroupChangePolicy: 'OnRootMismatch',
        seccompProfile: { type: 'RuntimeDefault' },
      },
      ...pod,
      containers: [
        {
          name: role,
          ...container,
          // The last lines of the log become the reason in the season's conditions.
          terminationMessagePolicy: 'FallbackToLogsOnError',
          securityContext: {
            allowPrivilegeEscalation: false,
            readOnlyRootFilesystem: true,
            capabilities: { drop: ['ALL'] },
          },
          volumeMounts: [...(container.volumeMounts ?? []), { name: 'tmp', mountPath: '/tmp' }],
        },
      ],
      volumes: [...(pod.volumes ?? []), { name: 'tmp', emptyDir: {} }],
    },
  };
}

/** Prefers different machines and zones, and still runs where there is only one. */
export function spread(season: Season, role: Role): V1PodSpec['topologySpreadConstraints'] {
  return ['kubernetes.io/hostname', 'topology.kubernetes.io/zone'].map((topologyKey) => ({
    topologyKey,
    maxSkew: 1,
    whenUnsatisfiable: 'ScheduleAnyway',
    labelSelector: { matchLabels: selectorOf(season, role) },
  }));
}
