import { createHash } from 'node:crypto';
import pg from 'pg';
import { setting, type Environment } from '../process/settings.ts';

/** A pool, or one connection. */
export interface Queryable {
  query<Row extends pg.QueryResultRow>(text: string, values?: unknown[]): Promise<pg.QueryResult<Row>>;
}

// Times are microseconds, which a JavaScript number holds exactly until the year 2255.
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

/** One season's schema in Postgres. */
export class Database implements Queryable {
  readonly season: string;
  readonly schema: string;
  readonly keyDigest: string;
  readonly #pool: pg.Pool;

  constructor(environment?: Environment) {
    this.season = setting('ZHIYUAN_SEASON', environment);
    this.schema = `zhiyuan_${this.season.replaceAll('-', '_')}`;
    this.keyDigest = createHash('sha256').update(setting('ZHIYUAN_SEASON_KEY', environment)).digest('hex');
    this.#pool = new pg.Pool({
      connectionString: setting('ZHIYUAN_DATABASE_URL', environment),
      application_name: `zhiyuan ${this.season}`,
      connectionTimeoutMillis: 5000,
      query_timeout: 120_000,
      keepAlive: true,
      types,
      onConnect: async (client) => {
        // A lost connection fails its next query; the event adds nothing.
        client.on('error', () => undefined);
        await client.query(`SET search_path = ${pg.escapeIdentifier(this.schema)}; SET synchronous_commit = on`);
      },
    }).on('error', () => undefined);
  }

  /** The key of one of this season's advisory locks. */
  lockKey(purpose: string): number {
    return createHash('sha256').update(`${this.schema} ${purpose}`).digest().readUIntBE(0, 6);
  }

  query<Row extends pg.QueryResultRow>(text: string, values?: unknown[]): Promise<pg.QueryResult<Row>> {
    return this.#pool.query<Row>(text, values);
  }

  /** The caller releases it. `release(true)` ends the session, and with it its locks and settings. */
  connect(): Promise<pg.PoolClient> {
    return this.#pool.connect();
  }

  /** With `lock`, such transactions take turns. */
  async transaction<Result>(work: (client: pg.PoolClient) => Promise<Result>, lock?: string): Promise<Result> {
    const client = await this.connect();
    try {
      await client.query('BEGIN');
      if (lock) await client.query('SELECT pg_advisory_xact_lock($1)', [this.lockKey(lock)]);
      const result = await work(client);
      await client.query('COMMIT');
      client.release();
      return result;
    } catch (error) {
      client.release(true);
      throw error;
    }
  }

  close(): Promise<void> {
    return this.#pool.end();
  }
}
