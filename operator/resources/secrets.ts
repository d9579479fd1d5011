import { randomBytes } from 'node:crypto';
import type { V1EnvVar, V1Secret } from '@kubernetes/client-node';
import type { Season } from '../../crds/season.ts';
import { nameOf, unowned } from './metadata.ts';
import { fromSecret } from './pod.ts';

export type SecretRole = 'keys' | 'database';
export type SecretValues = Record<string, string>;

const KEYS = {
  ZHIYUAN_CACHE_PASSWORD: 'cache-password',
  ZHIYUAN_SESSION_KEY: 'session-key',
  ZHIYUAN_SEASON_KEY: 'season-key',
};

export const CACHE_PASSWORD = KEYS.ZHIYUAN_CACHE_PASSWORD;

export function keyVariable(season: Season, variable: keyof typeof KEYS): V1EnvVar {
  return fromSecret(variable, nameOf(season, 'keys'), KEYS[variable]);
}

export function databaseSecretName(season: Season): string {
  return season.spec.database?.secretName ?? nameOf(season, 'database');
}

const random = (): string => randomBytes(32).toString('hex');

export function freshValues(season: Season, role: SecretRole): SecretValues {
  if (role === 'keys') return Object.fromEntries(Object.values(KEYS).map((key) => [key, random()]));
  const password = random();
  return { password, uri: `postgresql://zhiyuan:${password}@${nameOf(season, 'database')}:5432/zhiyuan` };
}

export function secret(season: Season, role: SecretRole, values: SecretValues): V1Secret {
  return { apiVersion: 'v1', kind: 'Secret', metadata: unowned(season, role), stringData: values };
}
