import { describe, expect, test } from 'vitest';
import { partitionOf } from '../../workloads/cache/keys.ts';
import { flushedTimes } from '../../workloads/database/facts.ts';
import { api, crash, eventually, kubectl, named, run } from './support/kube.ts';
import { underLoad } from './support/load.ts';
import {
  aPrimary,
  editSpec,
  objectsOf,
  onDatabase,
  readSeason,
  redis,
  takeDatabaseDown,
  untilConditions,
  untilHealthy,
} from './support/season.ts';
import { ALL, OPERATOR_NAMESPACE } from './support/settings.ts';

const cachePods = () => objectsOf('Pod', 'cache');
const containersOf = (pods) => pods.map(({ status }) => status.containerStatuses?.[0].containerID);
const isReady = ({ status }) => status.containerStatuses?.[0].ready === true;

/** Until the cache has `count` ready pods, none of them running a container of `before`, and all its copies. */
async function untilReplaced(before, count = 6) {
  await eventually(async () => {
    const pods = await cachePods();
    expect(pods.map(isReady)).toEqual(Array(count).fill(true));
    expect(containersOf(pods).filter((id) => containersOf(before).includes(id))).toEqual([]);
  });
  await untilHealthy();
}

const removePods = (pods) =>
  kubectl(['delete', 'pod', ...pods.map(({ metadata }) => metadata.name), '--now', '--wait=false']);

/** A claim goes once its pod has. */
const doomVolume = ({ metadata }) => api.remove('PersistentVolumeClaim', named(`data-${metadata.name}`));

const leader = async () => (await api.get('Lease', named('zhiyuan-operator', OPERATOR_NAMESPACE))).spec.holderIdentity;
const touchSpec = async () => editSpec({ warmUpMinutes: (await readSeason()).spec.warmUpMinutes + 1 });

test('a primary loses its volume, and its replica is not wiped', () =>
  underLoad(async () => {
    const primary = await aPrimary();
    const claim = () => api.get('PersistentVolumeClaim', named(`data-${primary.metadata.name}`));
    const { uid } = (await claim()).metadata;
    await doomVolume(primary);
    await removePods([primary]);
    await untilReplaced([primary]);
    expect((await claim()).metadata.uid).not.toBe(uid);
    await eventually(async () =>
      expect(await redis(primary.metadata.name, 'info replication')).toContain('master_link_status:up'),
    );
  }));

test('every cache pod comes back on a new address, and the web pods recover without a restart', () =>
  underLoad(async ({ everyoneSaves }) => {
    const [cache, web] = [await cachePods(), await objectsOf('Pod', 'web')];
    await removePods(cache);
    await untilReplaced(cache);
    await everyoneSaves();
    expect((await cachePods()).map(({ status }) => status.podIP)).not.toEqual(cache.map(({ status }) => status.podIP));
    expect(containersOf(await objectsOf('Pod', 'web'))).toEqual(containersOf(web));
  }));

test('the operator is killed, and then deleted: students notice nothing, and it resumes', async () => {
  const { setbacks } = await underLoad(async () => {
    await crash(named(await leader(), OPERATOR_NAMESPACE));
    await touchSpec();
    await untilHealthy();

    const second = await leader();
    await api.remove('Pod', named(second, OPERATOR_NAMESPACE));
    await eventually(async () => expect(['', second]).not.toContain((await leader()) ?? ''));
    await touchSpec();
  });
  expect(setbacks).toEqual({});
});

describe.runIf(ALL)('with --all', () => {
  test('a primary is killed', () =>
    underLoad(async () => {
      const primary = await aPrimary();
      await crash(primary.metadata);
      await untilReplaced([primary]);
    }));

  test('a web pod is killed in the middle of saves', () =>
    underLoad(async () => {
      const before = await objectsOf('Pod', 'web');
      await crash(before[0].metadata);
      await eventually(async () =>
        expect(containersOf(await objectsOf('Pod', 'web'))).not.toEqual(containersOf(before)),
      );
    }));

  test('the web pods are rolled, and no request fails', async () => {
    const { setbacks } = await underLoad(async () => {
      const before = containersOf(await objectsOf('Pod', 'web'));
      await editSpec({ web: { resources: { requests: { memory: '200Mi' } } } });
      await eventually(async () =>
        expect(containersOf(await objectsOf('Pod', 'web')).filter((id) => before.includes(id))).toEqual([]),
      );
    });
    expect(setbacks).toEqual({});
  });

  test('every cache volume is lost, and with them only what was not yet flushed', () =>
    underLoad(async () => {
      const pods = await cachePods();
      await Promise.all(pods.map(doomVolume));
      const flushed = await onDatabase(flushedTimes);
      await removePods(pods);
      await eventually(async () =>
        expect(containersOf(await cachePods()).filter((id) => id && containersOf(pods).includes(id))).toEqual([]),
      );
      const goneAt = Date.now();
      await untilReplaced(pods);
      return (candidate, savedAt) =>
        Date.parse(savedAt) < goneAt && (Date.parse(savedAt) + 1) * 1000 > flushed[partitionOf(candidate)];
    }));

  test('Postgres is down for minutes: students notice nothing, and status shows the backlog and the time left', async () => {
    const { setbacks } = await underLoad(async () => {
      const restore = await takeDatabaseDown();
      // Longer than a flush run lives.
      await eventually(async () => expect((await readSeason()).status.journal.oldestSeconds).toBeGreaterThan(135));
      const { journal } = await untilConditions({ AcceptingSaves: 'True', DatabaseReady: 'False' });
      expect(Math.min(journal.backlog, journal.secondsLeft)).toBeGreaterThan(0);
      await restore();
    });
    expect(setbacks).toEqual({});
  });

  test("a primary's memory is full: saves are refused, and a condition says why", () =>
    underLoad(async ({ ledger }) => {
      const { name } = (await aPrimary()).metadata;
      await redis(name, 'config set maxmemory 1mb');
      await untilConditions({ CacheHasRoom: 'MemoryFull', AcceptingSaves: 'False' });
      await eventually(() => expect(ledger.setbacks.get(ledger.fault)?.has('cache_full')).toBe(true));
      await redis(name, 'config set maxmemory $CACHE_MAXMEMORY');
    }));

  test("the operator's watches are refused for a while, and it catches up with what it missed", async () => {
    const bindTo = (name) => {
      const patch = { subjects: [{ kind: 'ServiceAccount', name, namespace: OPERATOR_NAMESPACE }] };
      return run('kubectl', ['patch', 'clusterrolebinding', 'zhiyuan-operator', '-p', JSON.stringify(patch)]);
    };
    const { setbacks } = await underLoad(async () => {
      const pod = await leader();
      await bindTo('nobody');
      await eventually(async () => {
        expect(await run('kubectl', ['-n', OPERATOR_NAMESPACE, 'logs', pod])).toMatch(
          /"code":403.*"kind":"EnrollmentSeason"/,
        );
      });
      await touchSpec();
      await bindTo('zhiyuan-operator');
      await untilHealthy();
      expect(await leader()).toBe(pod);
    });
    expect(setbacks).toEqual({});
  });

  test('the cache is rolled to more memory while saves go on', () =>
    underLoad(async () => {
      const before = await cachePods();
      await editSpec({ cache: { bytesPerChoice: 4000 } });
      await untilReplaced(before);
      expect((await cachePods()).map(({ spec }) => spec.containers[0].resources.limits.memory)).toEqual(
        Array(6).fill('156M'),
      );
    }));

  test('a cache image that does not exist costs one replica, and taking it back heals that', () =>
    underLoad(async ({ everyoneSaves }) => {
      await editSpec({ images: { cache: 'localhost/absent:1' } });
      await untilConditions({ Ready: 'ImageUnavailable', AcceptingSaves: 'True' });
      await everyoneSaves();
      expect((await cachePods()).filter(isReady)).toHaveLength(5);
      await editSpec({ images: { cache: null } });
      await untilReplaced([]);
    }));

  test('replicas are added and removed while saves go on', () =>
    underLoad(async () => {
      await editSpec({ cache: { replicas: 2 } });
      await untilReplaced([], 9);
      await editSpec({ cache: { replicas: 1 } });
      await untilReplaced([], 6);
    }));
});
