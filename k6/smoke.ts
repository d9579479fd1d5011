// A few students sign in for the first time and file a form. It is light enough for any season:
//   k6 run -e URL=https://HOST -e PASSWORDS=$PWD/passwords.csv k6/smoke.ts
import { LOADS } from './load.ts';
import { findBatch, optionsFor, settings, slips, visitsFor } from './scenario.ts';

const load = LOADS.smoke({ ...settings, users: settings.users ?? [Math.min(20, slips.length)] });

export const options = optionsFor(load, { iterations: [`count==${load.candidates}`] });
export const setup = findBatch;
export default visitsFor(load);
