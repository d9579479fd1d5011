import type { Cache } from '../cache/cache.ts';
import { CacheUnavailable } from '../cache/connection.ts';
import { PARTITIONS } from '../cache/keys.ts';
import { readPartitions, type PartitionState } from '../cache/partition.ts';
import type { Queryable } from '../database/database.ts';
import { flushedTimes } from '../database/facts.ts';
import { keepTrying } from '../process/keep-trying.ts';

/** The state of all 64 partitions, or CacheUnavailable if one is not serving. */
export async function servingPartitions(cache: Cache): Promise<PartitionState[]> {
  const primaries = [...new Set(PARTITIONS.map((partition) => cache.primaryOf(partition)))];
  const shards = primaries.map(async (node) => {
    const states = await readPartitions(node.redis, node.partitions);
    if (states.every((state) => state.mark === node.view?.term)) return states;
    throw new CacheUnavailable('part of the cache is not loaded yet');
  });
  return (await Promise.all(shards)).flat();
}

/** Waits until Postgres has every fact that the cache holds now. */
export async function caughtUp(cache: Cache, database: Queryable, patienceMs: number): Promise<void> {
  let goal: Map<number, number> | undefined;
  await keepTrying(patienceMs, async () => {
    const states = await servingPartitions(cache);
    goal ??= new Map(states.map(({ partition, last }) => [partition, last]));
    const flushed = await flushedTimes(database);
    const isBehind = (state: PartitionState): boolean =>
      (flushed[state.partition] ?? 0) < state.flushed ||
      (state.backlog > 0 && state.drained < (goal?.get(state.partition) ?? 0));
    if (states.some(isBehind)) throw new CacheUnavailable('flush has not yet brought Postgres up to date');
  });
}
