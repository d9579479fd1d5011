import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

const FILE = '院校代码,院校名称,专业代码,专业名称,名额\n0001,云汀大学,01,法学,3\n';

function check(...flags) {
  const options = { input: FILE, encoding: 'utf8', cwd: new URL('../..', import.meta.url) };
  return spawnSync('npm', ['run', '-s', 'zhiyuan', '--', 'plan', 'check', '-', ...flags], options);
}

test('a plan with a problem exits non-zero and says what it is', () => {
  const { status, stdout } = check();
  expect(status).toBe(1);
  expect(stdout).toContain('缺少这些列：计划数');
});

test('with the column named, standard output is the figures as JSON and nothing else', () => {
  const { status, stdout } = check('--json', '--column', '计划数=名额');
  expect(JSON.parse(stdout)).toMatchObject({ rows: 1, schools: 1, groups: 0, seats: 3, problems: [] });
  expect(status).toBe(0);
});
