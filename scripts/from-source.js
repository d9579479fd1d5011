// Loaded by `node --import` ahead of the command line, in the same process, so that signals reach the command.
import { installPackages } from './setup/packages.js';

await installPackages();
await import('tsx');
if (process.argv[2] === 'up' || /(drill|bench).main\.ts$/.test(process.argv[1]))
  await (await import('./setup/season.js')).prepareSeason();
