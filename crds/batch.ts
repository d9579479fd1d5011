import { z } from 'zod';
import { count, text, time, withRules } from './fields.ts';

export const MAX_BATCHES = 32;

export const batchName = text(32).regex(
  /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/,
  'must be lower-case letters, digits and hyphens',
);

const form = withRules(
  z.strictObject({
    shape: z.enum(['Group', 'Major', 'School']).describe('Group is 院校专业组, Major 专业+院校, School 院校+专业.'),
    choices: count(1, 300).describe('The most choices on a form.'),
    majorsPerChoice: count(1, 20).optional().describe('By default 6; always 1 for the Major shape.'),
  }),
  [
    {
      cel: "self.shape != 'Major' || !has(self.majorsPerChoice) || self.majorsPerChoice == 1",
      holds: ({ shape, majorsPerChoice = 1 }) => shape !== 'Major' || majorsPerChoice === 1,
      field: 'majorsPerChoice',
      message: 'must be 1 for the Major shape',
    },
  ],
);

const submission = z.strictObject({
  counts: z
    .enum(['LastSave', 'Confirmed'])
    .default('LastSave')
    .describe('Which form counts: the last one saved, or the last one confirmed with the password.'),
  maxChanges: count(0, 1000).optional().describe('Saves allowed after the first. By default there is no limit.'),
  maxUnlocks: count(0, 1000).default(1).describe('Times that a confirmed form may be unlocked.'),
});

const scoreLine = z.strictObject({
  track: z.enum(['物理', '历史', '文科', '理科']).optional().describe('By default, every track.'),
  planType: text(40).optional().describe('Such as 国家专项. By default, every type.'),
  score: count(0, 1000).describe('The lowest 总分 allowed.'),
});

export const batch = withRules(
  z.strictObject({
    name: batchName.describe('Names the batch in addresses and commands.'),
    title: text(60).describe('Shown to students. It also matches the 批次 column of a plan file.'),
    planLabels: z.array(text(60)).max(16).default([]).describe('Other spellings in the 批次 column.'),
    opensAt: time.describe('When saves begin.'),
    closesAt: time.describe('The deadline. Moving it later takes effect within seconds, and reopens a sealed batch.'),
    shortenDeadlineFrom: time
      .optional()
      .describe('To move `closesAt` earlier once the batch has opened, set this to the old deadline in the same edit.'),
    form: form.describe('Once the batch has opened, its shape is fixed and its sizes can only grow.'),
    submission: submission.prefault({}),
    supplementary: z.boolean().default(false).describe('征集志愿: admits only the candidates on its own list.'),
    scoreLines: z
      .array(scoreLine)
      .max(64)
      .default([])
      .describe('The most specific line that matches a plan row applies to it.'),
  }),
  [
    {
      cel: 'self.closesAt > self.opensAt',
      holds: ({ opensAt, closesAt }) => Date.parse(closesAt) > Date.parse(opensAt),
      field: 'closesAt',
      message: 'must be later than opensAt',
    },
  ],
);

export type Batch = z.infer<typeof batch>;
