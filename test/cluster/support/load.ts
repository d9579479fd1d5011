import { expect } from 'vitest';
import { audit, readHistory } from '../../../drill/audit.ts';
import { Ledger } from '../../../drill/ledger.ts';
import { longestPauses } from '../../../drill/pauses.ts';
import { Traffic } from '../../../drill/traffic.ts';
import { Student } from '../../../harness/student.ts';
import { onDatabase, office, untilHealthy } from './season.ts';
import { SITE } from './settings.ts';
import { choicesOnOffer, slips } from './students.ts';

const CANDIDATES = 18;
const SHARDS = 3;

let nextSlip = 100;

/**
 * Keeps fresh candidates saving while `strike` runs and the season heals, then holds their receipts against Postgres and
 * the export. `strike` may return the audit's `unflushed`, to excuse what no surviving volume held.
 */
export async function underLoad(strike) {
  await untilHealthy();
  const choices = await choicesOnOffer();
  const students = await Promise.all(
    slips((nextSlip += CANDIDATES), CANDIDATES).map((slip) => Student.arrive(SITE, slip)),
  );
  const ledger = new Ledger();
  const form = (variant) => [...choices.slice(variant % choices.length), ...choices.slice(0, variant % choices.length)];
  const traffic = new Traffic(ledger, students, { batch: 'main', seed: 1, thinkMs: 600, form });
  const everyoneSaves = () => traffic.everyoneSaves(undefined, 240_000);
  let unflushed;
  let pausesMs;
  try {
    await everyoneSaves();
    const from = Date.now();
    unflushed = await strike({ everyoneSaves, ledger });
    await everyoneSaves();
    await untilHealthy();
    await everyoneSaves();
    pausesMs = longestPauses(ledger, SHARDS, from, Date.now());
  } finally {
    await traffic.stop();
  }

  await office(['verify']);
  const exported = await office(['export', '--batch', 'main', '--out', '-']);
  const history = await onDatabase((database) => readHistory(database, 'main'));
  const findings = audit(ledger, { history, exported, unflushed });
  const setbacks = Object.fromEntries(ledger.setbacks.get(ledger.fault) ?? []);
  const acknowledged = ledger.attempts.filter((attempt) => attempt.acknowledged).length;
  const lost = findings.filter(({ kind }) => kind === 'lost').length;
  console.log(JSON.stringify({ acknowledged, lost, pausesMs, setbacks }));
  expect(findings.filter(({ excused }) => !excused)).toEqual([]);
  return { setbacks };
}
