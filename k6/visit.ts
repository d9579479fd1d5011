import { pause } from './browser.ts';
import type { Draft } from './draft.ts';
import { LOOK_UPS, PAUSES } from './load.ts';
import type { Batch, Student } from './student.ts';

/** A student signs in, looks codes up, saves, reorders and saves again, as far as the batch's rules allow. */
export function visit(student: Student, batch: Batch, prepared: Draft | undefined, think: number): void {
  const thinkBefore = (action: keyof typeof PAUSES): void => pause(PAUSES[action] * think * (0.5 + Math.random()));

  thinkBefore('signIn');
  student.signIn();
  student.readForm();
  student.lookUp('widths');
  const { versions, word, schools, lookups } = prepared ?? student.makeDraft();

  thinkBefore('search');
  student.lookUp(`search?q=${encodeURIComponent(word)}&from=0`);
  for (let nth = 0; nth < LOOK_UPS; nth++) {
    thinkBefore('lookUp');
    student.lookUp(`schools/${schools[nth % schools.length]}`);
  }
  for (const codes of lookups) student.lookUp(`choices?codes=${codes}`);

  thinkBefore('save');
  student.save(versions[0]);
  thinkBefore('saveAgain');
  if (batch.maxChanges !== 0) student.save(versions[1]);
  if (batch.counts === 'Confirmed') student.confirm();
  student.readForm();

  thinkBefore('leave');
  student.signOut();
}
