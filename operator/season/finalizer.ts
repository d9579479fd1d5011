import type { Season } from '../../crds/season.ts';
import { nameOf, type Role } from '../resources/metadata.ts';
import { ignoring, type Client } from '../runtime/client.ts';
import type { Live, WatchedKind } from '../runtime/cluster.ts';

const FINALIZER = 'zhiyuan.dev/drain';

/** An annotation that lets a season go with facts still in its journal. They stay on the cache's volumes. */
export const SKIP_DRAIN = 'zhiyuan.dev/skip-drain';

/** What has no owner, so that it outlasts the drain, and is not kept afterwards. */
const DISMANTLED: [WatchedKind, Role][] = [
  ['CronJob', 'flush'],
  ['StatefulSet', 'cache'],
  ['PodDisruptionBudget', 'cache'],
  ['Service', 'cache'],
  ['ConfigMap', 'cache'],
  ['NetworkPolicy', 'cache'],
  ['NetworkPolicy', 'flush'],
];

export function isHeld(season: Season): boolean {
  return season.metadata.finalizers?.includes(FINALIZER) ?? false;
}

function setFinalizers(client: Client, { metadata }: Season, finalizers: string[]): Promise<Season | undefined> {
  const patch = { metadata: { resourceVersion: metadata.resourceVersion, finalizers } };
  return client.merge('EnrollmentSeason', metadata, patch).catch(ignoring(404, 409));
}

export async function hold(client: Client, season: Season): Promise<void> {
  await setFinalizers(client, season, [...(season.metadata.finalizers ?? []), FINALIZER]);
}

/** Postgres, every volume claim and the Secrets stay. */
export async function release(client: Client, season: Season, live: Live): Promise<void> {
  const { namespace, finalizers = [] } = season.metadata;
  for (const [kind, role] of DISMANTLED) {
    const uid = live.one(kind, role)?.metadata?.uid;
    if (uid) await client.remove(kind, { namespace, name: nameOf(season, role), uid });
  }
  await setFinalizers(
    client,
    season,
    finalizers.filter((name) => name !== FINALIZER),
  );
}
