// The first minutes of a batch: everyone signs in with the slip and chooses a password.
import { LOADS } from './load.ts';
import { findRehearsalBatch, optionsFor, settings, visitsFor } from './scenario.ts';

const load = LOADS.opening(settings);

export const options = optionsFor(load, {
  dropped_iterations: ['count==0'],
  'http_req_duration{name:password}': ['avg<1000'],
});
export const setup = findRehearsalBatch;
export default visitsFor(load);
