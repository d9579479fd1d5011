import express from 'express';
import { migrate } from '../database/migrate.ts';
import { securityHeaders, serveUntil } from '../process/http.ts';
import type { Log } from '../process/log.ts';
import { serveProbes } from '../process/probes.ts';
import { repeat } from '../process/repeat.ts';
import { setting } from '../process/settings.ts';
import { shutdownSignal } from '../process/shutdown.ts';
import { Archiver } from './archiver.ts';
import { openOffice } from './context.ts';
import { overview } from './overview.ts';

const ARCHIVE_MS = 1500;

export async function main(log: Log): Promise<void> {
  const stop = shutdownSignal();
  const office = await openOffice();
  const archiver = new Archiver(office.database, setting('ZHIYUAN_ARCHIVE_DIR'), log);
  let ready = false;
  await serveProbes(() => ready && !stop.aborted);

  async function archive(): Promise<void> {
    // Each time, because Postgres may have come back empty.
    await migrate(office.database).catch((error: unknown) => {
      ready = false;
      throw error;
    });
    ready = true;
    await archiver.round();
  }

  const app = express()
    .use(securityHeaders(false))
    .get('/', async (_request, response) => {
      const text = await overview(office).catch(() => undefined);
      response
        .status(text ? 200 : 503)
        .type('text')
        .send(text ?? '暂时连不上数据库。\n');
    });
  log.info('started');
  await Promise.all([
    serveUntil(stop, app),
    repeat(ARCHIVE_MS, stop, log, 'the archive is not being written', archive),
  ]);
  // Flush outlives this pod by a moment at most, so one more round leaves the archive whole.
  await archiver.round().catch((err: unknown) => log.warn({ err }, 'the last facts are not archived yet'));
}
