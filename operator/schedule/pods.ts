import type { Season } from '../../crds/season.ts';
import { batchPhaseAt } from './phase.ts';

const CANDIDATES_PER_POD = 50_000;

/** The bounds of the web autoscaler. */
export interface WebPods {
  floor: number;
  ceiling: number;
}

export function webPodsAt(season: Season, now: number): WebPods {
  const { candidates, batches, web } = season.spec;
  const wanted = web.peakPods ?? Math.max(web.minPods, Math.ceil(candidates / CANDIDATES_PER_POD));
  const ceiling = web.maxPods ?? 2 * wanted;
  const floors = batches.map((batch) => {
    const phase = batchPhaseAt(season, batch, now, undefined);
    if (phase === 'WarmingUp' || phase === 'Rush') return Math.min(wanted, ceiling);
    return phase === 'Scheduled' ? 1 : web.minPods;
  });
  return { floor: Math.max(...floors), ceiling };
}
