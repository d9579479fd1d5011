import { readJournal, trimJournal } from '../cache/partition.ts';
import { insertJournal } from '../database/facts.ts';
import type { Flush } from './context.ts';
import type { Primary } from './merge.ts';

const FACTS_PER_COMMIT = 4000;

/** Moves the oldest journal entries into Postgres with one commit, and only then trims them. */
export async function drain({ lock }: Flush, { redis, term }: Primary, partitions: readonly number[]): Promise<void> {
  const limit = Math.ceil(FACTS_PER_COMMIT / partitions.length);
  const journals = await Promise.all(partitions.map((partition) => readJournal(redis, partition, limit)));
  await insertJournal(lock, journals.flat());
  await Promise.all(
    partitions.map(async (partition, index) => {
      const last = journals[index]?.at(-1);
      if (last) await trimJournal(redis, partition, term, last.time);
    }),
  );
}
