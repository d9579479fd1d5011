import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { at, seasonWith } from '../../test/operator/fixtures.ts';
import { desiredObjects } from './desired.ts';
import { DEFAULT_IMAGES, imagesOf } from './images.ts';

const situation = {
  now: at('07-01T00:00:00'),
  images: DEFAULT_IMAGES,
  stage: 'serving',
  databaseKnown: true,
  copiesCurrent: true,
  cachePods: 6,
};
const whole = { database: { managed: {} }, ingress: { host: 'a.example' } };

function build(spec = whole, change = {}, rest = {}) {
  const objects = desiredObjects(seasonWith(spec, rest), { ...situation, ...change });
  return Object.fromEntries(objects.map((o) => [`${o.kind} ${o.metadata.name.replace('example-2027-', '')}`, o]));
}

test('garbage collection can reach neither data nor what drains it', () => {
  const owned = Object.entries(build()).filter(([, object]) => object.metadata.ownerReferences);
  expect(owned.map(([name]) => name).sort()).toEqual([
    'Deployment office',
    'Deployment web',
    'HorizontalPodAutoscaler web',
    'Ingress web',
    'PodDisruptionBudget web',
    'Service office',
    'Service web',
  ]);
});

test('web pods get no database credential, and their number is left to the autoscaler', () => {
  const web = build()['Deployment web'];
  expect(JSON.stringify(web)).not.toMatch(/database/i);
  expect(web.spec).not.toHaveProperty('replicas');
});

test("only the office gets the message gateway's Secret", () => {
  const objects = Object.entries(build({ ...whole, messages: { secretName: 'gateway' } }));
  expect(objects.filter(([, object]) => JSON.stringify(object).includes('gateway')).map(([name]) => name)).toEqual([
    'Deployment office',
  ]);
});

test('TLS is on unless the season opts out', () => {
  expect(build()['Ingress web'].spec.tls).toEqual([{ hosts: ['a.example'] }]);
  expect(build({ ingress: { host: 'a.example', insecure: true } })['Ingress web'].spec.tls).toBeUndefined();
});

test('while draining web is gone and the cache runs; once drained the cache is at zero and flush suspended', () => {
  for (const [stage, replicas, suspend] of [
    ['draining', 6, false],
    ['drained', 0, true],
  ]) {
    const objects = build(whole, { stage });
    expect(Object.keys(objects).filter((name) => name.endsWith('web'))).toEqual([]);
    expect(objects['StatefulSet cache'].spec.replicas).toBe(replicas);
    expect(objects['CronJob flush'].spec.suspend).toBe(suspend);
    expect(Object.keys(objects)).toEqual(expect.arrayContaining(['StatefulSet database', 'Deployment office']));
  }
});

test('a season in deletion makes nothing that it would own', () => {
  const objects = build(whole, { stage: 'draining' }, { metadata: { deletionTimestamp: '2027-07-01T00:00:00Z' } });
  expect(Object.values(objects).filter((object) => object.metadata.ownerReferences)).toEqual([]);
});

test('no cache pod may be evicted while a copy is behind', () => {
  expect(build()['PodDisruptionBudget cache'].spec.maxUnavailable).toBe(1);
  expect(build(whole, { copiesCurrent: false })['PodDisruptionBudget cache'].spec.maxUnavailable).toBe(0);
});

test("a season's image wins over the operator's, whose defaults are the chart's", () => {
  const environment = { ZHIYUAN_IMAGE: 'a', ZHIYUAN_CACHE_IMAGE: 'b' };
  expect(imagesOf(seasonWith({ images: { cache: 'c' } }), environment)).toEqual({
    ...DEFAULT_IMAGES,
    zhiyuan: 'a',
    cache: 'c',
  });
  expect(parse(readFileSync('charts/zhiyuan-operator/values.yaml', 'utf8')).images).toEqual(DEFAULT_IMAGES);
});
