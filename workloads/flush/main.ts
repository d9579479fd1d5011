import { Cache } from '../cache/cache.ts';
import { Database } from '../database/database.ts';
import { takeFlushLock } from '../database/flush-lock.ts';
import { migrate } from '../database/migrate.ts';
import type { Log } from '../process/log.ts';
import { serveProbes } from '../process/probes.ts';
import { repeat } from '../process/repeat.ts';
import { pause, shutdownSignal } from '../process/shutdown.ts';
import { holdTenure } from './tenure.ts';

/** Runs start each minute, so two minutes and a little leave a successor waiting even if one start is missed. */
const LIFETIME_MS = 130_000;

export async function main(log: Log): Promise<void> {
  const stop = shutdownSignal();
  const retirement = new AbortController();
  void pause(LIFETIME_MS, stop).then(() => retirement.abort());
  const retire = retirement.signal;
  const database = new Database();
  let failure: unknown;
  await serveProbes(() => failure === undefined);

  async function takeTurn(): Promise<void> {
    await migrate(database);
    failure = undefined;
    const lock = await takeFlushLock(database, retire);
    if (!lock) return;
    // Opened only now: a waiting run costs the cache nothing, and a holder starts from a fresh view of it.
    const cache = await Cache.open();
    try {
      log.info('holding the flush lock');
      await migrate(database);
      await holdTenure({ cache, database, lock, log }, retire, stop);
    } finally {
      lock.release();
      cache.close();
    }
  }

  await repeat(500, retire, log, 'flush is interrupted', () =>
    takeTurn().catch((error: unknown) => Promise.reject((failure = error))),
  );
  if (failure !== undefined && !stop.aborted) throw failure;
}
