import type { V1Deployment, V1Ingress, V2HorizontalPodAutoscaler } from '@kubernetes/client-node';
import type { Season } from '../../crds/season.ts';
import type { WebPods } from '../schedule/pods.ts';
import { nameOf, owned, selectorOf } from './metadata.ts';
import { podTemplate, spread } from './pod.ts';
import { NODE_USER, programContainer } from './program.ts';
import { keyVariable } from './secrets.ts';

/** It has no `replicas`, which belong to the autoscaler; and no database credential. */
export function webDeployment(season: Season, image: string): V1Deployment {
  const { ingress } = season.spec;
  const container = programContainer(season, 'web', image, [
    keyVariable(season, 'ZHIYUAN_SESSION_KEY'),
    keyVariable(season, 'ZHIYUAN_SEASON_KEY'),
    { name: 'ZHIYUAN_PROXY_HOPS', value: String(ingress?.trustedProxies ?? 0) },
    { name: 'ZHIYUAN_INSECURE', value: String(ingress?.insecure ?? false) },
  ]);
  // The ingress controller learns of a stopping pod a moment late.
  const lifecycle = { preStop: { sleep: { seconds: 5 } } };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: owned(season, 'web'),
    spec: {
      selector: { matchLabels: selectorOf(season, 'web') },
      strategy: { type: 'RollingUpdate', rollingUpdate: { maxUnavailable: 0, maxSurge: '25%' } },
      template: podTemplate(
        season,
        'web',
        NODE_USER,
        { ...container, lifecycle },
        { terminationGracePeriodSeconds: 45, topologySpreadConstraints: spread(season, 'web') },
      ),
    },
  };
}

export function webAutoscaler(season: Season, { floor, ceiling }: WebPods): V2HorizontalPodAutoscaler {
  return {
    apiVersion: 'autoscaling/v2',
    kind: 'HorizontalPodAutoscaler',
    metadata: owned(season, 'web'),
    spec: {
      scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: nameOf(season, 'web') },
      minReplicas: floor,
      maxReplicas: ceiling,
      metrics: [
        { type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 70 } } },
      ],
    },
  };
}

export function webIngress(season: Season, ingress: NonNullable<Season['spec']['ingress']>): V1Ingress {
  const { host, className, tlsSecretName, insecure, annotations } = ingress;
  const backend = { service: { name: nameOf(season, 'web'), port: { name: 'http' } } };
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { ...owned(season, 'web'), annotations },
    spec: {
      ingressClassName: className,
      tls: insecure ? undefined : [{ hosts: [host], secretName: tlsSecretName }],
      rules: [{ host, http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }],
    },
  };
}
