import { availableParallelism } from 'node:os';
import { hash, verify } from '@node-rs/argon2';
import PQueue from 'p-queue';
import { Problem } from '../problem.ts';

/** argon2id, at OWASP's recommended minimum. */
const COST = { memoryCost: 19_456, timeCost: 2, parallelism: 1 };
const MAX_BACKLOG_SECONDS = 15;

export interface Hashing {
  hash(password: string): Promise<string>;
  /** Takes as long without a hash as with one, so that timing does not show which candidates exist. */
  verify(hashed: string | undefined, password: string): Promise<boolean>;
}

/** Slow hashing, on threads of its own and never on all cores, so that it cannot starve saves. */
export class Hasher {
  readonly #queue = new PQueue({ concurrency: availableParallelism() > 2 ? 2 : 1 });
  #secondsEach = 0.025;
  #turns = 0;

  get perSecond(): number {
    return this.#queue.concurrency / this.#secondsEach;
  }

  get backlogSeconds(): number {
    return this.#turns / this.perSecond;
  }

  /** Counts toward the backlog from now until `work` ends. Those who are or were signed in go first. */
  async turn<Result>(who: 'newcomer' | 'known', work: (hashing: Hashing) => Promise<Result>): Promise<Result> {
    if (this.backlogSeconds > MAX_BACKLOG_SECONDS) throw new Problem('unavailable', { retryAfter: 3 });
    const run = <Value>(job: () => Promise<Value>): Promise<Value> =>
      this.#queue.add(() => this.#timed(job), { priority: who === 'known' ? 1 : 0, throwOnTimeout: true });
    // The same password may be typed in full width on a phone and in half width on a computer.
    const slowHash = (password: string): Promise<string> => run(() => hash(password.normalize('NFKC'), COST));
    this.#turns++;
    try {
      return await work({
        hash: slowHash,
        verify: (hashed, password) =>
          hashed ? run(() => verify(hashed, password.normalize('NFKC'))) : slowHash(password).then(() => false),
      });
    } finally {
      this.#turns--;
    }
  }

  async #timed<Value>(job: () => Promise<Value>): Promise<Value> {
    const startedAt = performance.now();
    const value = await job();
    this.#secondsEach += 0.05 * (Math.min(0.5, (performance.now() - startedAt) / 1000) - this.#secondsEach);
    return value;
  }
}
