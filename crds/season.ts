import { z } from 'zod';
import { batch, MAX_BATCHES } from './batch.ts';
import { editRules } from './edits.ts';
import { count, objectName, quantity, resources, storage, text, time, withRules } from './fields.ts';
import { status } from './status.ts';

export const GROUP = 'zhiyuan.dev';
export const VERSION = 'v1alpha1';
export const API_VERSION = `${GROUP}/${VERSION}`;
export const KIND = 'EnrollmentSeason';
export const PLURAL = 'enrollmentseasons';

const cache = z.strictObject({
  shards: count(1, 64).default(3).describe('Primaries. Fixed once the season exists.'),
  replicas: count(0, 3)
    .default(1)
    .describe('Copies of each primary. 0 is for trials: a save is then on one disk only.'),
  bytesPerChoice: count(10, 100_000).default(1000).describe('Memory for each choice of each candidate.'),
  cpu: quantity.default('500m').describe("Each pod's CPU request."),
  storage: storage.prefault({}).describe("Each pod's volume. By default, three times its memory."),
});

const managed = z.strictObject({
  provider: z.enum(['Trial']).default('Trial').describe('Trial is one pod, with no standby and no backup.'),
  resources,
  storage: storage.prefault({}).describe('By default, 10Gi.'),
});

const database = withRules(
  z.strictObject({
    secretName: objectName
      .optional()
      .describe('A Secret whose key `uri` is a direct or session-pooled PostgreSQL connection.'),
    managed: managed.optional().describe('A Postgres that the operator runs.'),
  }),
  [
    {
      cel: 'has(self.secretName) != has(self.managed)',
      holds: (value) => (value.secretName === undefined) !== (value.managed === undefined),
      message: 'must have either secretName or managed',
    },
  ],
);

const ingress = withRules(
  z.strictObject({
    host: objectName.describe('The name that students type.'),
    className: objectName.optional().describe("By default, the cluster's default class."),
    tlsSecretName: objectName.optional().describe("By default, the controller's own certificate serves."),
    insecure: z.boolean().default(false).describe('Serve plain HTTP.'),
    trustedProxies: count(0, 8)
      .default(1)
      .describe('Proxies that add to X-Forwarded-For, the ingress controller included.'),
    annotations: z.record(z.string(), z.string().max(4096)).optional().describe('Passed to the Ingress.'),
  }),
  [
    {
      cel: '!self.insecure || !has(self.tlsSecretName)',
      holds: ({ insecure, tlsSecretName }) => !insecure || tlsSecretName === undefined,
      field: 'tlsSecretName',
      message: 'has no use with insecure: true',
    },
  ],
);

const web = withRules(
  z.strictObject({
    minPods: count(1, 1000).default(2).describe('The floor from the first warm-up on.'),
    peakPods: count(1, 1000)
      .optional()
      .describe('The floor in a warm-up and a rush. By default, one for each 50,000 candidates.'),
    maxPods: count(1, 1000).optional().describe('The ceiling. By default, twice the peak.'),
    resources,
  }),
  [
    {
      cel: '!has(self.peakPods) || self.peakPods >= self.minPods',
      holds: ({ minPods, peakPods = minPods }) => peakPods >= minPods,
      field: 'peakPods',
      message: 'must be at least minPods',
    },
    {
      cel: '!has(self.maxPods) || self.maxPods >= (has(self.peakPods) ? self.peakPods : self.minPods)',
      holds: ({ minPods, peakPods = minPods, maxPods = peakPods }) => maxPods >= peakPods,
      field: 'maxPods',
      message: 'must be at least minPods and peakPods',
    },
  ],
);

const batches = z
  .array(batch)
  .min(1)
  .max(MAX_BATCHES)
  .superRefine((all, context) => {
    all.forEach(({ name }, index) => {
      if (all.findIndex((other) => other.name === name) === index) return;
      context.addIssue({ code: 'custom', path: [index, 'name'], message: `repeats the name "${name}"` });
    });
  })
  .meta({ 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name'] });

const otherSite = z.strictObject({
  prefix: text(14)
    .regex(/^[0-9A-Z]+$/, 'must be digits or capital letters')
    .describe('How its candidate numbers begin.'),
  title: text(60).describe('Shown to students.'),
  url: text(300).regex(/^https:\/\/[^\s/]\S*$/, 'must be an https:// address'),
});

const image = text(512).regex(/^\S+$/, 'must have no spaces').optional();

const spec = withRules(
  z.strictObject({
    title: text(100).describe('Shown to students.'),
    candidates: count(1, 5_000_000).describe('How many are expected. It sizes the cache and the web pods.'),
    batches: batches.describe('批次. One that has opened cannot be removed.'),
    warmUpMinutes: count(0, 10_080).default(30).describe('How long before each opening the web pods rise.'),
    rushMinutes: count(0, 10_080).default(180).describe('How long before each deadline the web pods rise.'),
    archiveAt: time
      .optional()
      .describe('When to stop web, cache and flush, once every batch is sealed. Clearing it brings them back.'),
    rehearsal: z.boolean().default(false).describe('Nothing filed here counts, and every page says so.'),
    elsewhere: z
      .array(otherSite)
      .max(64)
      .default([])
      .describe("Other provinces' sites, for students who come to the wrong one."),
    cache: cache.prefault({}),
    database: database.optional().describe('Needed on a cluster. `zhiyuan up` ignores it.'),
    ingress: ingress.optional().describe('Without it there is only the web Service. `zhiyuan up` ignores it.'),
    web: web.prefault({}),
    flush: z.strictObject({ resources }).prefault({}),
    office: z
      .strictObject({
        resources,
        storage: storage.prefault({}).describe("The archive's volume. By default, 10Gi."),
      })
      .prefault({}),
    messages: z
      .strictObject({
        secretName: objectName.describe("A Secret with the gateway's settings, which only the office gets."),
      })
      .optional()
      .describe('Text messages to candidates; see [Messages](messages.md).'),
    images: z
      .strictObject({ zhiyuan: image, cache: image, database: image })
      .prefault({})
      .describe("By default, those in the operator's chart."),
  }),
  [
    {
      cel: '!has(self.archiveAt) || self.batches.all(b, b.closesAt <= self.archiveAt)',
      holds: ({ archiveAt, batches }) =>
        archiveAt === undefined || batches.every(({ closesAt }) => Date.parse(closesAt) <= Date.parse(archiveAt)),
      field: 'archiveAt',
      message: "must not be earlier than any batch's closesAt",
    },
  ],
);

// Jobs and pods take their names from it, and theirs end at 63 characters.
const seasonName = text(40).regex(
  /^[a-z]([-a-z0-9]*[a-z0-9])?$/,
  'must be lower-case letters, digits and hyphens, and start with a letter',
);

const strings = z.record(z.string(), z.string());

const metadata = z.strictObject({
  name: seasonName,
  namespace: objectName.optional(),
  labels: strings.optional(),
  annotations: strings.optional(),
  finalizers: z.array(z.string()).optional(),
  // The API server adds the rest, so `kubectl get -o yaml` gives a file that parses.
  uid: z.string().optional(),
  resourceVersion: z.string().optional(),
  generation: z.int().optional(),
  creationTimestamp: z.string().optional(),
  deletionTimestamp: z.string().optional(),
  deletionGracePeriodSeconds: z.int().optional(),
  ownerReferences: z.array(z.unknown()).optional(),
  managedFields: z.array(z.unknown()).optional(),
});

export const season = withRules(
  z.strictObject({
    apiVersion: z.literal(API_VERSION),
    kind: z.literal(KIND),
    metadata,
    spec,
    status: status.optional(),
  }),
  editRules,
);

export type Season = z.infer<typeof season>;
