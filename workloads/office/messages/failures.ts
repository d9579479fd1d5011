import type { Queryable } from '../../database/database.ts';
import { latestFailures, outboxCounts } from '../../database/messages/failures.ts';
import type { Environment } from '../../process/settings.ts';
import type { Scope } from '../indicators/api.ts';
import type { Outbox } from './api.ts';
import { masked } from './recipient.ts';

export async function outbox(
  database: Queryable,
  scope: Scope,
  environment: Environment = process.env,
): Promise<Outbox> {
  const failures = await latestFailures(database, scope);
  return {
    gateways: { webhook: Boolean(environment.ZHIYUAN_WEBHOOK_URL), smtp: Boolean(environment.ZHIYUAN_SMTP_URL) },
    ...(await outboxCounts(database, scope)),
    failures: failures.map((failure) => ({ ...failure, recipient: masked(failure.recipient) })),
  };
}
