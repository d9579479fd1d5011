import type { Rule } from './fields.ts';

/** CEL has no clock, so these rules ask the status which batches have opened. `check` sees `was` and `now`. */
function forOpenedBatches(check: string): string {
  return `!has(oldSelf.status) || !has(oldSelf.status.batches) || oldSelf.spec.batches.all(was,
    !oldSelf.status.batches.exists(s, s.name == was.name && s.opened) || ${check})`;
}

const kept = (check: string): string =>
  forOpenedBatches(`self.spec.batches.all(now, now.name != was.name || (${check}))`);

const majors = (batch: string): string => `(has(${batch}.form.majorsPerChoice) ? ${batch}.form.majorsPerChoice : 6)`;

/** Edits that the API server refuses because they would orphan stored forms or take time away from students. */
export const editRules: Rule<unknown>[] = [
  {
    cel: forOpenedBatches('self.spec.batches.exists(now, now.name == was.name)'),
    field: 'spec.batches',
    message: 'a batch that has opened cannot be removed or renamed',
  },
  {
    cel: kept('now.form.shape == was.form.shape'),
    field: 'spec.batches',
    message: 'form.shape cannot change once the batch has opened',
  },
  {
    cel: kept(`now.form.choices >= was.form.choices &&
      (now.form.shape == 'Major' || ${majors('now')} >= ${majors('was')})`),
    field: 'spec.batches',
    message: 'form.choices and form.majorsPerChoice cannot be lowered once the batch has opened',
  },
  {
    cel: kept('now.submission.counts == was.submission.counts'),
    field: 'spec.batches',
    message: 'submission.counts cannot change once the batch has opened',
  },
  {
    // The override works only in the edit that sets it, so one left in a values file cannot undo an extension.
    cel: kept(`now.closesAt >= was.closesAt || (has(now.shortenDeadlineFrom) && now.shortenDeadlineFrom == was.closesAt
      && !(has(was.shortenDeadlineFrom) && was.shortenDeadlineFrom == now.shortenDeadlineFrom))`),
    field: 'spec.batches',
    message:
      'closesAt cannot move earlier once the batch has opened: was the deadline extended since this file was written? ' +
      'If you mean it, set shortenDeadlineFrom to the current closesAt in the same edit',
  },
  {
    cel: '!has(oldSelf.spec.database) || has(self.spec.database)',
    field: 'spec.database',
    message: 'cannot be removed once it is set',
  },
];
