import { expect, test } from 'vitest';
import { readPaste } from './paste.ts';

const MAJOR = { shape: 'Major', majorsPerChoice: 1 };
const GROUP = { shape: 'Group', majorsPerChoice: 6 };
const WIDTHS = { school: 4, group: 2, major: 3 };

function read(text, limits) {
  const { choices, problems } = readPaste(text, limits, WIDTHS);
  const written = (c) => [c.school, limits === GROUP && c.group, ...c.majors, c.acceptsReassignment && '服从'];
  return problems.length > 0 ? problems : choices.map((choice) => written(choice).filter(Boolean).join(' '));
}

test.each([
  ['bare codes', '0001\t013\r\n0002\t02A\r\n'],
  ['dropped zeros', '1\t13\n2\t02a'],
  ['full width, commas and empty lines', '０００１，０１３\n\n0002,02a'],
  ['spaces', ' 0001  013\n0002 02A'],
  ['serial numbers and names', '1\t0001\t甲大学\t013\t数学\n2\t0002\t乙大学\t02A\t3D设计\n3\t\t\t\t'],
  ['names fused with codes', '0001甲大学\t013数学\n0002乙大学\t02A物理'],
  ['a title without a header', '2027年我的志愿\n0001\t013\n0002\t02A'],
  [
    'a title, a header and other columns',
    '2027 志愿\n专业代号\t计划数\t"院校\n代码"\t专业名称\t备注\n13\t5\t1\t数学\t"两\n行"\n02A\t30\t2\t物理\t',
  ],
])('a sheet with %s gives the same choices', (_, text) => {
  expect(read(text, MAJOR)).toEqual(['0001 013', '0002 02A']);
});

test.each([
  ['bare codes', '0001\t01\t001\t002\t\t是\n0002\t03\t021\t\t\t否'],
  ['serial numbers and dropped zeros', '1\t1\t1\t1\t2\t服从\n2\t2\t3\t21\t\t不服从'],
  ['school and group in one', '0001[01]\t001\t002\t服从\n000203\t021'],
  ['a header', '序号\t院校代码\t专业组代码\t专业代码1\t专业代码2\t服从调剂\n1\t1\t1\t1\t2\t是\n2\t2\t3\t21\t\t否'],
  ['a major a line', '0001\t01\t001\t是\n0001\t01\t002\t是\n0002\t03\t021\t否'],
  ['majors in one cell', '院校专业组代码\t专业代码\t是否调剂\n000101\t001、002\t√\n000203\t021\t'],
])('groups with %s give the same choices', (_, text) => {
  expect(read(text, GROUP)).toEqual(['0001 01 001 002 服从', '0002 03 021']);
});

test('a line that cannot be read is named, never skipped or guessed at', () => {
  expect(read('0001\t013\n乙大学\t物理\n0003\n0004\t013\t25', MAJOR)).toEqual([
    '第 2 行：没有找到院校代码',
    '第 3 行：没有找到专业代码',
    expect.stringMatching(/^第 4 行：代码太多/),
  ]);
  expect(read('0001\t013\n'.repeat(30_000), MAJOR)).toEqual([expect.stringContaining('太多')]);
});
