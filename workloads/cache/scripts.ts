import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

export interface Script {
  source: string;
  sha: string;
}

function read(name: string): string {
  return readFileSync(new URL(`scripts/${name}.lua`, import.meta.url), 'utf8');
}

/** Redis wants a script's flags on its first line, so the shared functions go in after that. */
function load(name: string): Script {
  const source = read(name).replace('\n', () => `\n${read('shared')}`);
  return { source, sha: createHash('sha1').update(source).digest('hex') };
}

export const SCRIPTS = {
  commit: load('commit'),
  confirm: load('confirm'),
  merge: load('merge'),
  mark: load('mark'),
  drained: load('drained'),
  trim: load('trim'),
  close: load('close'),
  publish: load('publish'),
  putDocument: load('put-document'),
  heartbeat: load('heartbeat'),
  guess: load('guess'),
  waitingRoom: load('waiting-room'),
};

export interface ScriptCall {
  script: Script;
  keys: string[];
  args: (string | number | Buffer)[];
}
