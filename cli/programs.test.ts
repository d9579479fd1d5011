import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { findProgram } from './programs.ts';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'programs-')));
afterAll(() => rmSync(root, { recursive: true }));

function installation(name, version, ...programs) {
  const folder = join(root, name);
  mkdirSync(folder);
  for (const program of programs)
    writeFileSync(join(folder, program), `#!/bin/sh\necho '${version}'\n`, { mode: 0o755 });
  return folder;
}

test('Redis is passed over when it is too old or lacks redis-check-aof', () => {
  const old = installation('old', 'Redis server v=6.2.7', 'redis-server', 'redis-check-aof');
  const partial = installation('partial', 'Redis server v=8.0.1', 'redis-server');
  const whole = installation('whole', 'Redis server v=7.0.0', 'redis-server', 'redis-check-aof');
  expect(findProgram('redis-server', [old, partial, whole])).toBe(join(whole, 'redis-server'));
  expect(() => findProgram('redis-server', [old, partial])).toThrow(/^Install Redis 7.0 or later[^\n]*$/);
});

test("Postgres's programs come from one installation", () => {
  const mixed = installation('mixed', 'initdb (PostgreSQL) 17.1', 'initdb');
  const real = installation('real', 'postgres (PostgreSQL) 15.3', 'postgres', 'initdb');
  symlinkSync(join(real, 'postgres'), join(mixed, 'postgres'));
  expect(findProgram('initdb', [mixed])).toBe(join(real, 'initdb'));
  expect(findProgram('postgres', [mixed])).toBe(join(real, 'postgres'));
});
