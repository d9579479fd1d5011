import type { V1ObjectMeta, V1PersistentVolumeClaim } from '@kubernetes/client-node';
import type { Storage } from '../../crds/fields.ts';
import type { Season } from '../../crds/season.ts';
import { cacheSize } from '../schedule/memory.ts';

export type StoringRole = 'cache' | 'office' | 'database';

export function storageOf(season: Season, role: StoringRole): Storage & { size: string } {
  const { cache, office, database } = season.spec;
  if (role === 'cache') return { size: `${cacheSize(season).volumeBytes / 2 ** 30}Gi`, ...cache.storage };
  if (role === 'office') return { size: '10Gi', ...office.storage };
  return { size: database?.managed?.provider === 'CloudNativePG' ? '100Gi' : '10Gi', ...database?.managed?.storage };
}

export function claim(season: Season, role: StoringRole, metadata: V1ObjectMeta): V1PersistentVolumeClaim {
  const { size, className } = storageOf(season, role);
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata,
    spec: { accessModes: ['ReadWriteOnce'], storageClassName: className, resources: { requests: { storage: size } } },
  };
}
