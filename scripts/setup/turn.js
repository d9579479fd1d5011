import { mkdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { ROOT } from './run.js';

// A link to the holder's process id: one system call both takes the lock and signs it.
const LOCK = join(ROOT, '.tools', 'setup.lock');

function take() {
  try {
    symlinkSync(String(process.pid), LOCK);
    return true;
  } catch (error) {
    if (error.code !== 'EEXIST') throw error;
    return false;
  }
}

function clearIfAbandoned() {
  try {
    process.kill(Number(readlinkSync(LOCK)), 0);
  } catch (error) {
    if (error.code === 'ESRCH') rmSync(LOCK, { force: true });
  }
}

/** Does a step of set-up unless it is done. Commands that start together in one checkout take turns. */
export async function unlessDone(isDone, step) {
  if (isDone()) return;
  mkdirSync(join(ROOT, '.tools'), { recursive: true });
  while (!take()) {
    clearIfAbandoned();
    await setTimeout(200);
  }
  const release = () => rmSync(LOCK, { force: true });
  process.once('exit', release);
  if (!isDone()) await step();
  process.off('exit', release);
  release();
}
