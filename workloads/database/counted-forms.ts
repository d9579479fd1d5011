import { isoTime } from '../cache/fact.ts';
import { formRecord, unpackChoices, unpackForm } from '../cache/records/form.ts';
import { ROSTER, unpackRoster } from '../cache/records/roster.ts';
import type { ExportedForm } from '../files/export/write.ts';
import { countedVersion } from '../rules/counting.ts';
import type { BatchRules } from '../rules/season.ts';
import type { Database } from './database.ts';
import { streamRows } from './stream.ts';

interface Row {
  candidate: string;
  time: number;
  state: string;
  roster: string | null;
}

const LATEST_FORMS = `
  SELECT form.*, (SELECT state FROM facts WHERE candidate = form.candidate AND record = $2 ORDER BY time DESC LIMIT 1) AS roster
  FROM (SELECT DISTINCT ON (candidate) candidate, time, state FROM facts WHERE record = $1 ORDER BY candidate, time DESC) form`;

/** The forms that count in a batch, in byte order of candidate number. The seal and the export both read this. */
export async function* countedForms(database: Database, batch: BatchRules): AsyncGenerator<ExportedForm> {
  for await (const rows of streamRows<Row>(database, LATEST_FORMS, [formRecord(batch.name), ROSTER])) {
    for (const row of rows) {
      const counted = countedVersion(batch, unpackForm(row));
      if (!counted) continue;
      const entry = row.roster === null ? undefined : unpackRoster(row.roster);
      yield {
        candidate: row.candidate,
        name: entry?.name ?? '',
        track: entry?.track,
        revision: counted.revision,
        savedAt: isoTime(counted.time),
        receipt: counted.receipt,
        choices: unpackChoices(counted.choices),
      };
    }
  }
}
