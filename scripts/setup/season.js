import { buildPages } from './pages.js';
import { installProgram } from './programs.js';

/** All that a season on this machine needs, once the npm packages are there. */
export async function prepareSeason() {
  await installProgram('redis-server');
  await installProgram('postgres');
  await buildPages();
}
