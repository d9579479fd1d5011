import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { TOOLS } from '../../cli/programs.ts';
import { unpackDebian } from './debian.js';
import { unlessDone } from './turn.js';

const runs = (command) => spawnSync(command, ['--version']).status === 0;

export const findPromtool = () => ['promtool', join(TOOLS, 'debian-prometheus', 'bin', 'promtool')].find(runs);

/** Unpacked, never installed: the package would start a server. Without apt, the alerts' tests are skipped. */
export async function installPromtool() {
  if (!runs('apt-get')) return;
  await unlessDone(findPromtool, async () => {
    console.error('Installing promtool…');
    await unpackDebian({ debian: 'prometheus', programs: ['usr/bin/promtool'] }, TOOLS);
  });
}
