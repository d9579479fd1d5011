import type { Redis } from 'ioredis';
import { CacheUnavailable } from './connection.ts';
import { SCRIPTS, type ScriptCall } from './scripts.ts';

export interface LaneReply {
  reply: unknown;
  /** Every configured replica has all that the call wrote. */
  replicated: boolean;
}

interface Waiting {
  call: ScriptCall;
  resolve: (reply: LaneReply) => void;
  reject: (error: unknown) => void;
}

const MAX_BATCH = 500;
const MAX_WAITING = 10_000;
const WAIT_MS = 300;

/**
 * Sends commit and confirm calls to one primary, one batch at a time, with one WAIT behind each batch on the same
 * connection. Calls gather while a batch is on its way, so a slow disk makes batches larger, not saves fewer.
 */
export class WriteLane {
  readonly #redis: Redis;
  readonly #replicasToAwait: () => number | undefined;
  readonly #waiting: Waiting[] = [];
  #sending = false;
  #scriptsLoaded = false;

  /** `replicasToAwait` gives the configured count, or undefined while too few are connected for a WAIT to succeed. */
  constructor(redis: Redis, replicasToAwait: () => number | undefined) {
    this.#redis = redis.on('close', () => (this.#scriptsLoaded = false));
    this.#replicasToAwait = replicasToAwait;
  }

  send(call: ScriptCall): Promise<LaneReply> {
    if (this.#waiting.length >= MAX_WAITING) return Promise.reject(new CacheUnavailable('too many calls are waiting'));
    if (!this.#sending) setImmediate(() => void this.#sendAll());
    this.#sending = true;
    return new Promise((resolve, reject) => this.#waiting.push({ call, resolve, reject }));
  }

  async #sendAll(): Promise<void> {
    while (this.#waiting.length > 0) {
      const batch = this.#waiting.splice(0, MAX_BATCH);
      await this.#sendBatch(batch).catch((error: unknown) => batch.forEach(({ reject }) => reject(error)));
    }
    this.#sending = false;
  }

  async #sendBatch(batch: Waiting[]): Promise<void> {
    const pipeline = this.#redis.pipeline();
    // ioredis's own script cache would retry a call after its WAIT.
    if (!this.#scriptsLoaded) pipeline.script('LOAD', SCRIPTS.commit.source).script('LOAD', SCRIPTS.confirm.source);
    const skipped = pipeline.length;
    for (const { call } of batch) pipeline.evalsha(call.script.sha, call.keys.length, ...call.keys, ...call.args);
    const replicas = this.#replicasToAwait();
    if (replicas) pipeline.wait(replicas, WAIT_MS);

    const replies = ((await pipeline.exec()) ?? []).slice(skipped);
    const [waitError, acknowledged] = replies[batch.length] ?? [null, 0];
    const replicated = replicas !== undefined && !waitError && Number(acknowledged) >= replicas;
    this.#scriptsLoaded = replies.every(([error]) => !error);
    batch.forEach(({ resolve, reject }, index) => {
      const [error, reply] = replies[index] ?? [new CacheUnavailable('no reply')];
      if (error) reject(error);
      else resolve({ reply, replicated });
    });
  }
}
