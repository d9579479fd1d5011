import { chmodSync, cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { installPackages } from './setup/packages.js';
import { fail, ROOT, run } from './setup/run.js';

const SOURCES = ['cli', 'crds', 'operator', 'workloads'];
const dist = join(ROOT, 'dist');

await installPackages();
for (const folder of SOURCES) rmSync(join(dist, folder), { recursive: true, force: true });
if (!(await run('npm', ['exec', '--', 'tsc']))) fail('The code could not be compiled.');
for (const folder of SOURCES) {
  const assets = readdirSync(join(ROOT, folder), { recursive: true }).filter((file) => /\.(lua|sql|sh)$/.test(file));
  for (const file of assets) cpSync(join(ROOT, folder, file), join(dist, folder, file));
}
chmodSync(join(dist, 'cli/main.js'), 0o755);
if (!(await run('npm', ['run', '-s', 'build:pages']))) fail('The pages could not be built.');
