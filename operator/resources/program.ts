import type { V1Container, V1EnvVar, V1Service } from '@kubernetes/client-node';
import type { Resources } from '../../crds/fields.ts';
import type { Season } from '../../crds/season.ts';
import { CACHE_PORT } from './cache.ts';
import { nameOf, owned, selectorOf } from './metadata.ts';
import { fromSecret } from './pod.ts';
import { databaseSecretName, keyVariable } from './secrets.ts';

type Program = 'web' | 'flush' | 'office';

/** The user `node` of the image. */
export const NODE_USER = 1000;

const DEFAULT_RESOURCES: Record<Program, Resources> = {
  web: { requests: { cpu: '500m', memory: '256Mi' }, limits: { memory: '1Gi' } },
  flush: { requests: { cpu: '100m', memory: '256Mi' }, limits: { memory: '2Gi' } },
  office: { requests: { cpu: '100m', memory: '512Mi' }, limits: { memory: '4Gi' } },
};

/** The season's key shows the database whose data it holds. */
export function databaseVariables(season: Season): V1EnvVar[] {
  return [
    fromSecret('ZHIYUAN_DATABASE_URL', databaseSecretName(season), 'uri'),
    keyVariable(season, 'ZHIYUAN_SEASON_KEY'),
  ];
}

export function programContainer(
  season: Season,
  program: Program,
  image: string,
  env: V1EnvVar[],
): Omit<V1Container, 'name'> {
  const alive = { httpGet: { path: '/healthz', port: 'probes' }, timeoutSeconds: 5 };
  return {
    image,
    command: ['zhiyuan', 'run', program],
    env: [
      { name: 'ZHIYUAN_SEASON', value: season.metadata.name },
      { name: 'ZHIYUAN_CACHE_NODES', value: `${nameOf(season, 'cache')}:${CACHE_PORT}` },
      keyVariable(season, 'ZHIYUAN_CACHE_PASSWORD'),
      ...env,
    ],
    ports: [
      ...(program === 'flush' ? [] : [{ name: 'http', containerPort: 8080 }]),
      { name: 'probes', containerPort: 9090 },
    ],
    resources: (season.spec[program].resources ?? DEFAULT_RESOURCES[program]) as V1Container['resources'],
    // Patient: restarting a pod that is merely busy would make a rush worse.
    livenessProbe: { ...alive, periodSeconds: 10, failureThreshold: 12 },
    readinessProbe: {
      httpGet: { path: '/readyz', port: 'probes' },
      periodSeconds: 2,
      timeoutSeconds: 5,
      failureThreshold: 5,
    },
  };
}

export function programService(season: Season, program: 'web' | 'office'): V1Service {
  return {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: owned(season, program),
    spec: { selector: selectorOf(season, program), ports: [{ name: 'http', port: 80, targetPort: 'http' }] },
  };
}
