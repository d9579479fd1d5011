import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fail, ROOT, run } from './run.js';
import { unlessDone } from './turn.js';

function packagesIn(lockFile) {
  const path = join(ROOT, lockFile);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {};
}

function isInstalled() {
  // npm's record of what it installed, written last.
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(
    ([path, wanted]) => path === '' || wanted.optional || installed[path]?.version === wanted.version,
  );
}

export async function installPackages() {
  await unlessDone(isInstalled, async () => {
    console.error('Installing npm packages…');
    // Unlike `npm ci`, this leaves in place what a running season has open. The log level undoes `npm run -s`.
    const options = ['--no-save', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
    if (!(await run('npm', ['install', ...options]))) fail('npm could not install the packages.');
  });
}
