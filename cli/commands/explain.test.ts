import { expect, test, vi } from 'vitest';
import { explain } from './explain.ts';

test('explain prints the memory sum, the timeline and the pod-hours saved', async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  await explain('examples/reference.yaml');
  const [[printed]] = log.mock.calls;
  expect(printed).toMatch(/500,000 candidates × 40 choices × 1,000 bytes × 1.3.*: 26 GB a copy/);
  expect(printed).toMatch(/2027-06-26 09:00 +Open +2 +early, national, local/);
  expect(printed).toMatch(/[\d,]+ pod-hours .* [\d,]+ saved \(\d+%\)/);
});
