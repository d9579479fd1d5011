import type { KubernetesObject } from '@kubernetes/client-node';
import type { Season } from '../../crds/season.ts';
import { desiredObjects, type Situation, type Stage } from '../resources/desired.ts';
import { imagesOf } from '../resources/images.ts';
import { Applier } from '../runtime/apply.ts';
import { ApiError, type Client } from '../runtime/client.ts';
import type { Cluster, Live } from '../runtime/cluster.ts';
import type { Announce } from '../runtime/events.ts';
import { cacheSize } from '../schedule/memory.ts';
import { copiesCurrent } from '../status/cache.ts';
import type { Trouble } from '../status/finding.ts';
import { choresOf } from './chores.ts';
import { hold, isHeld, release, SKIP_DRAIN } from './finalizer.ts';
import { Keyring, type Keys } from './keyring.ts';
import { checkLayout, memberCount } from './members.ts';
import { Obstacle } from './obstacle.ts';
import { hasServed, stageAt, type Observation } from './stage.ts';

/** What came of the latest pass. */
export interface Outcome {
  generation: number | undefined;
  stage: Stage;
  /** Absent until the season's cache may be touched. */
  keys?: Keys;
  trouble?: Trouble;
}

/** In a namespace that is being deleted, the cache is going whatever the operator does. */
function isNamespaceGoing(error: unknown): boolean {
  if (error instanceof AggregateError) return error.errors.some(isNamespaceGoing);
  return error instanceof ApiError && error.causes.includes('NamespaceTerminating');
}

function cacheSituation(
  season: Season,
  live: Live,
  observation?: Observation,
): Pick<Situation, 'copiesCurrent' | 'cachePods'> {
  const mayShrink = observation?.generation === season.metadata.generation && observation?.report.mayShrink;
  return {
    copiesCurrent: copiesCurrent(season, observation?.report),
    cachePods: mayShrink ? cacheSize(season).pods : memberCount(season, live),
  };
}

/** Keeps one season's objects as they should be. A pass that finds nothing to do makes no call. */
export class Reconciler {
  outcome?: Outcome;
  private readonly client: Client;
  private readonly announce: Announce;
  private readonly applier: Applier;
  private readonly keyring: Keyring;

  constructor(client: Client, cluster: Cluster, announce: Announce) {
    this.client = client;
    this.announce = announce;
    this.applier = new Applier(client, cluster);
    this.keyring = new Keyring(client, announce);
  }

  async pass(season: Season, live: Live, observation: Observation | undefined, now: number): Promise<void> {
    const { deletionTimestamp, annotations, generation } = season.metadata;
    // Nothing is made before the finalizer is in place.
    if (!isHeld(season)) return deletionTimestamp ? undefined : hold(this.client, season);
    const stage = this.stageOf(season, live, observation, now);
    if (deletionTimestamp && (stage === 'drained' || annotations?.[SKIP_DRAIN] === 'true')) {
      return release(this.client, season, live);
    }
    const outcome: Outcome = { generation, stage, keys: this.outcome?.keys };
    try {
      checkLayout(season, live);
      const { databaseKnown } = (outcome.keys = await this.keyring.read(season, live, now));
      const desired = desiredObjects(season, {
        now,
        stage,
        databaseKnown,
        images: imagesOf(season, process.env),
        ...cacheSituation(season, live, observation),
      });
      await this.converge(season, live, desired, now);
    } catch (error) {
      await this.fail(season, live, outcome, error as Error);
    } finally {
      this.outcome = outcome;
    }
  }

  /** Drained holds from the moment it is seen, though the cache stops before the watch shows the mark. */
  private stageOf(season: Season, live: Live, observation: Observation | undefined, now: number): Stage {
    const stage = stageAt(season, now, live, observation);
    return stage === 'draining' && this.outcome?.stage === 'drained' ? 'drained' : stage;
  }

  private async fail(season: Season, live: Live, outcome: Outcome, error: Error): Promise<void> {
    const nothingToDrain =
      isNamespaceGoing(error) || (!outcome.keys && error instanceof Obstacle && !hasServed(season));
    if (season.metadata.deletionTimestamp && nothingToDrain) return release(this.client, season, live);
    outcome.trouble = { reason: error instanceof Obstacle ? error.reason : 'ApplyFailed', message: error.message };
    throw error;
  }

  /** One refused object does not keep the others from their turn. */
  private async converge(season: Season, live: Live, desired: KubernetesObject[], now: number): Promise<void> {
    const failures = new Map<string, Error>();
    const attempt = (action: string, run: () => Promise<void>): Promise<unknown> =>
      run().catch((error: Error) => failures.set(`Could not ${action}: ${error.message}`, error));
    for (const object of desired) {
      const name = `${object.kind} ${object.metadata?.name}`;
      await attempt(`apply ${name}`, async () => {
        const done = await this.applier.apply(object);
        if (done) this.announce({ type: 'Normal', reason: done, message: `${done} ${name}.` });
      });
    }
    for (const { reason, action, run } of choresOf(season, live, desired, now)) {
      await attempt(action, async () => {
        await run(this.client);
        this.announce({ type: 'Normal', reason, message: `Asked to ${action}.` });
      });
    }
    if (failures.size > 0) throw new AggregateError(failures.values(), [...failures.keys()].slice(0, 3).join('; '));
  }
}
