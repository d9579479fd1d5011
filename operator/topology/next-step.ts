import { assignments, attachments, forgettings, links, meetings, promotions, publications } from './repair.ts';
import { describeStep, type Step } from './step.ts';
import { shardsOf, type Topology } from './topology.ts';
import { upkeep } from './upkeep.ts';

/**
 * The most urgent safe step, or none if the cache is as it should be or must be waited for.
 * It passes over the steps described in `tried`, so that one which is slow to show, or fails, blocks no other.
 */
export function nextStep(topology: Topology, tried: ReadonlySet<string> = new Set()): Step | undefined {
  const shards = shardsOf(topology);
  const repairs = [
    ...meetings(topology),
    ...shards.flatMap((shard) => promotions(topology, shard)),
    ...forgettings(topology),
    ...assignments(topology, shards),
    ...shards.flatMap((shard) => publications(topology, shard)),
    ...attachments(topology, shards),
    ...shards.flatMap(links),
  ];
  const steps = repairs.length > 0 ? repairs : upkeep(topology, shards);
  return steps.find((step) => !tried.has(describeStep(step)));
}
