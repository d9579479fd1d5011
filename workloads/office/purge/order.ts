// `zhiyuan purge` only leaves an order on the archive's volume. The office carries it out once its own work has
// stopped, so nothing writes meanwhile, and an interrupted purge goes on when the office next starts.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const ORDER_FILE = 'PURGE';

export interface PurgeOrder {
  orderedAt: string;
  /** Absent until Postgres and the office's files are erased. */
  done?: { at: string; statisticsErased: boolean };
}

export function readOrder(folder: string): PurgeOrder | undefined {
  const path = join(folder, ORDER_FILE);
  return existsSync(path) ? (JSON.parse(readFileSync(path, 'utf8')) as PurgeOrder) : undefined;
}

export function writeOrder(folder: string, order: PurgeOrder): void {
  const partial = join(folder, `${ORDER_FILE}.${process.pid}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(partial, `${JSON.stringify(order)}\n`, { flush: true });
  renameSync(partial, join(folder, ORDER_FILE));
}

/** Aborts on `stop`, or once a purge is ordered: at once, if one already is. */
export function untilOrdered(folder: string, stop: AbortSignal): AbortSignal {
  const ordered = new AbortController();
  const timer = setInterval(look, 500).unref();
  function look(): void {
    if (!existsSync(join(folder, ORDER_FILE))) return;
    clearInterval(timer);
    ordered.abort();
  }
  look();
  return AbortSignal.any([stop, ordered.signal]);
}
