import type { Season } from '../../crds/season.ts';

export type Images = Record<'zhiyuan' | 'cache' | 'database', string>;

export const DEFAULT_IMAGES: Images = { zhiyuan: 'zhiyuan:0.1.0', cache: 'redis:7.2', database: 'postgres:17' };

/** The season's own choice, then the operator chart's. */
export function imagesOf(season: Season, environment: NodeJS.ProcessEnv): Images {
  return {
    zhiyuan: environment.ZHIYUAN_IMAGE ?? DEFAULT_IMAGES.zhiyuan,
    cache: environment.ZHIYUAN_CACHE_IMAGE ?? DEFAULT_IMAGES.cache,
    database: environment.ZHIYUAN_DATABASE_IMAGE ?? DEFAULT_IMAGES.database,
    ...season.spec.images,
  };
}
