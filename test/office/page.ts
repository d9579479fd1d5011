// Drives the console as staff would: by what its controls are called.
import { readFileSync } from 'node:fs';
import { read, utils } from '@e965/xlsx';
import { expect } from 'vitest';
import { button, dialog, field } from '../browser/student.ts';

export const go = (page, name) => page.getByRole('navigation', { name: '功能' }).getByRole('link', { name }).click();
export const card = (page, name) => page.getByRole('region', { name, exact: true });
export const says = (part, text) =>
  expect.poll(async () => (await part.allInnerTexts()).join('\n'), { timeout: 60_000 }).toMatch(text);
export const choose = (page, name, text) =>
  field(page, '选择文件').setInputFiles({ name, mimeType: 'text/csv', buffer: Buffer.from(text) });
export const sheetOf = (bytes) => utils.sheet_to_json(Object.values(read(bytes).Sheets)[0]);

export async function download(page, link) {
  const [file] = await Promise.all([page.waitForEvent('download'), link.click()]);
  return readFileSync(await file.path());
}

export async function submit(page, action, label, reason) {
  await field(page, label).fill(reason);
  await button(page.getByRole('dialog'), action).click();
}

export async function takeSecret(page, title) {
  const secret = await dialog(page, title).locator('.secret').innerText();
  await button(page, '关闭').click();
  return secret;
}
