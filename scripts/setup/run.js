import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * Runs a command and tells whether it succeeded. It gets no input and prints to standard error, since the other two
 * streams may be a file in a pipe. A signal stops it, with its children, and then this process.
 */
export async function run(command, args, { env, stdout = 2 } = {}) {
  const options = { cwd: ROOT, env: { ...process.env, ...env }, stdio: ['ignore', stdout, 2], detached: true };
  const child = spawn(command, args, options);
  let received;
  const pass = (signal) => {
    received = signal;
    process.kill(-child.pid, signal);
  };
  for (const signal of SIGNALS) process.on(signal, pass);
  const [code] = await once(child, 'exit').catch(() => []);
  for (const signal of SIGNALS) process.off(signal, pass);
  if (received) process.exit(128 + constants.signals[received]);
  return code === 0;
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}
