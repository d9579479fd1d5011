// The last minutes: hurried students arrive ten times as fast as before. Saves must stay quick, whoever has to queue.
import { LOADS } from './load.ts';
import { findRehearsalBatch, optionsFor, settings, visitsFor } from './scenario.ts';

const load = LOADS.deadline(settings);

export const options = optionsFor(load, {
  dropped_iterations: ['count==0'],
  'http_req_duration{name:save}': ['avg<1000', 'p(99)<1000'],
});
export const setup = findRehearsalBatch;
export default visitsFor(load);
