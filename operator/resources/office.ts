import type { V1Deployment, V1PersistentVolumeClaim } from '@kubernetes/client-node';
import type { Season } from '../../crds/season.ts';
import { claim } from './claims.ts';
import { owned, selectorOf, unowned } from './metadata.ts';
import { podTemplate } from './pod.ts';
import { databaseVariables, NODE_USER, programContainer } from './program.ts';

const ARCHIVE_DIR = '/archive';

const claimName = (season: Season): string => `${season.metadata.name}-archive`;

export function archiveClaim(season: Season): V1PersistentVolumeClaim {
  return claim(season, 'office', { ...unowned(season, 'office'), name: claimName(season) });
}

export function officeDeployment(season: Season, image: string): V1Deployment {
  const container = programContainer(season, 'office', image, [
    ...databaseVariables(season),
    { name: 'ZHIYUAN_ARCHIVE_DIR', value: ARCHIVE_DIR },
  ]);
  const { messages } = season.spec;
  const envFrom = messages && [{ secretRef: { name: messages.secretName } }];
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: owned(season, 'office'),
    spec: {
      // The archive has one writer.
      replicas: 1,
      strategy: { type: 'Recreate' },
      selector: { matchLabels: selectorOf(season, 'office') },
      template: podTemplate(
        season,
        'office',
        NODE_USER,
        { ...container, envFrom, volumeMounts: [{ name: 'archive', mountPath: ARCHIVE_DIR }] },
        { volumes: [{ name: 'archive', persistentVolumeClaim: { claimName: claimName(season) } }] },
      ),
    },
  };
}
