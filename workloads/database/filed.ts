import type { ListedCandidate, Scope } from '../office/indicators/api.ts';
import type { Database } from './database.ts';
import { LISTED } from './in-scope.ts';
import { scopeValues } from './indicators/scope.ts';
import { streamRows } from './stream.ts';

type Filer = ListedCandidate & { confirmed: boolean };

/** Those who have a form that counts. */
export async function* alreadyFiled(database: Database, scope: Scope, batch: string): AsyncGenerator<Filer> {
  const text = `SELECT listed.*, status = 'confirmed' AS confirmed FROM filings JOIN ${LISTED} USING (candidate)
    WHERE batch = $4 AND status IN ('filed', 'confirmed') ORDER BY city, county, "highSchool", candidate`;
  for await (const rows of streamRows<Filer>(database, text, [...scopeValues(scope), batch])) yield* rows;
}
