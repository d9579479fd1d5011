import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSeason } from '../../crds/parse.ts';
import { at, seal, seasonWith } from '../../test/operator/fixtures.ts';
import { cacheSize } from './memory.ts';
import { phaseAt } from './phase.ts';
import { webPodsAt } from './pods.ts';
import { rulesOf } from './rules.ts';

const season = seasonWith({ archiveAt: '2027-08-01T00:00:00+08:00' });
const [main] = season.spec.batches;

test.each([
  ['06-29T07:29:59', {}, 'Scheduled', 1],
  ['06-29T07:30:00', {}, 'WarmingUp', 10],
  ['06-29T08:00:00', {}, 'Open', 2],
  ['07-02T14:00:00', {}, 'Rush', 10],
  ['07-02T17:00:00', {}, 'Sealing', 2],
  ['07-02T17:00:06', { main: seal }, 'Closed', 2],
  ['08-01T00:00:00', {}, 'Sealing', 2],
  ['08-01T00:00:00', { main: { ...seal, reopenedAt: seal.sealedAt + 1 } }, 'Sealing', 2],
  ['08-01T00:00:00', { main: seal }, 'Archived', 2],
])('at %s with seals %o the phase is %s, on at least %i web pods', (time, seals, phase, floor) => {
  expect(phaseAt(season, at(time), seals)).toBe(phase);
  expect(webPodsAt(season, at(time))).toEqual({ floor, ceiling: 20 });
});

test('an extension reopens a sealed batch, which must then be sealed again', () => {
  const extended = seasonWith({ batches: [{ ...main, closesAt: '2027-07-02T19:00:00+08:00' }] });
  expect(phaseAt(extended, at('07-02T18:00:00'), { main: seal })).toBe('Rush');
  expect(phaseAt(extended, at('07-02T19:00:00'), { main: seal })).toBe('Sealing');
});

test("a later batch's warm-up raises the floor while an earlier one is merely open", () => {
  const two = seasonWith({ batches: [main, { ...main, name: 'next', opensAt: '2027-06-30T08:00:00+08:00' }] });
  expect(phaseAt(two, at('06-30T07:45:00'), {})).toBe('Open');
  expect(webPodsAt(two, at('06-30T07:45:00')).floor).toBe(10);
});

test('a ceiling below the computed peak holds the floor down', () => {
  expect(webPodsAt(seasonWith({ web: { maxPods: 4 } }), at('07-02T16:00:00'))).toEqual({ floor: 4, ceiling: 4 });
});

test('the reference season gets 26 GB a copy, on six pods', () => {
  const reference = parseSeason(readFileSync('examples/reference.yaml', 'utf8'));
  expect(cacheSize(reference)).toMatchObject({ copyBytes: 26e9, podBytes: 8_666_666_667, pods: 6 });
});

test('every pod has at least 128 MiB, room above maxmemory, and a volume of three times its memory', () => {
  const sizes = fc.record({ candidates: fc.integer({ min: 1, max: 5e6 }), shards: fc.integer({ min: 1, max: 64 }) });
  const property = fc.property(sizes, ({ candidates, shards }) => {
    const { podBytes, maxmemoryBytes, volumeBytes } = cacheSize(seasonWith({ candidates, cache: { shards } }));
    expect(podBytes).toBeGreaterThanOrEqual(Math.max(2 ** 27, (candidates * 45 * 1300) / shards));
    expect(podBytes - maxmemoryBytes).toBeGreaterThanOrEqual(Math.max(2 ** 26, podBytes * 0.23));
    expect(volumeBytes).toBeGreaterThanOrEqual(3 * podBytes);
  });
  fc.assert(property, { seed: 1 });
});

test('a Major choice has one major and the other shapes six, unless the season says otherwise', () => {
  const forms = [{ shape: 'Major' }, { shape: 'School' }, { shape: 'Group', majorsPerChoice: 4 }];
  const batches = forms.map((form, n) => ({ ...main, name: `b${n}`, form: { ...form, choices: 5 } }));
  expect(rulesOf(seasonWith({ batches })).batches.map((batch) => batch.majorsPerChoice)).toEqual([1, 6, 4]);
});
