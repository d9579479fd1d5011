import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { run } from './run.js';

const INSTALL = ['install', '-y', '-qq', '--no-install-recommends'];

function ask(command, ...args) {
  return spawnSync(command, args, { encoding: 'utf8', env: { ...process.env, LC_ALL: 'C' } }).stdout ?? '';
}

/** Installs a package for the whole machine, as root. */
export async function installDebian({ debian, extras = [], service, minimum }) {
  // An installed package is too old, or it would have been found. It and its service are somebody else's.
  if (ask('dpkg-query', '-W', '-f=${db:Status-Status}', debian) === 'installed') return;
  await run('apt-get', ['update', '-qq']);
  const offered = /Candidate: (?:\d+:)?(\d+)/.exec(ask('apt-cache', 'policy', debian))?.[1];
  if (!(Number(offered) >= minimum)) return;
  const installed = await run('apt-get', [...INSTALL, debian, ...extras], {
    env: { DEBIAN_FRONTEND: 'noninteractive' },
  });
  if (!installed || !service) return;
  // Debian starts a server as it installs it, but a season runs servers of its own.
  if (existsSync('/run/systemd/system')) await run('systemctl', ['disable', '--now', service]);
  else await run('/usr/sbin/service', [service, 'stop']);
}

function writeLauncher(folder, program) {
  const script = `#!/bin/sh
root="$(cd "$(dirname "$0")/../root" && pwd)"
for libraries in "$root"/lib/*-linux-* "$root"/usr/lib/*-linux-* "$root"/usr/lib/*-linux-*/pulseaudio; do
  export LD_LIBRARY_PATH="$libraries\${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
done
# Where Chromium looks for fonts.
export XDG_DATA_HOME="$root/usr/share"
[ -d /etc/fonts ] || export FONTCONFIG_PATH="$root/etc/fonts"
exec "$root"/${program} "$@"
`;
  writeFileSync(join(folder, 'bin', basename(program)), script, { mode: 0o755 });
}

/** Unpacks a package, with the libraries that this machine lacks, into a folder. It needs no privilege. */
export async function unpackDebian({ debian, extras = [], programs }, tools) {
  const folder = join(tools, `debian-${debian}`);
  const apt = join(folder, 'apt');
  rmSync(folder, { recursive: true, force: true });
  for (const part of ['lists', 'archives']) mkdirSync(join(apt, part, 'partial'), { recursive: true });
  // The machine's hooks clean folders that only root may touch.
  writeFileSync(join(apt, 'conf'), '#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\n');
  const settings = [`Dir::State::Lists=${apt}/lists`, `Dir::Cache=${apt}`, 'Debug::NoLocking=1'];
  const own = ['-c', join(apt, 'conf'), ...settings.flatMap((setting) => ['-o', setting])];
  await run('apt-get', [...own, 'update', '-qq']);
  if (await run('apt-get', [...own, ...INSTALL, '--download-only', debian, ...extras])) {
    for (const file of readdirSync(join(apt, 'archives')).filter((name) => name.endsWith('.deb'))) {
      await run('dpkg-deb', ['--extract', join(apt, 'archives', file), join(folder, 'root')]);
    }
    mkdirSync(join(folder, 'bin'));
    for (const program of programs) writeLauncher(folder, program);
  }
  rmSync(apt, { recursive: true });
}
