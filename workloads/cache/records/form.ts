import type { FormAction, FormEvent, FormState, StoredForm } from '../../rules/counting.ts';
import type { Choice } from '../../rules/form.ts';
import type { Version } from '../fact.ts';

export const formRecord = (batch: string): string => `form:${batch}`;

/** Attempts after the deadline, in the shape of a form. They are evidence, and never count. */
export const lateRecord = (batch: string): string => `late:${batch}`;

/** Attempts that a lock (then `locked` is set) or a spent limit turned away, kept in the same way. */
export const refusedRecord = (batch: string): string => `refused:${batch}`;

const ANSWERS = new Map([
  [true, '+'],
  [false, '-'],
  [undefined, ';'],
]);

/** Only a refused form has anything else in a code; it is kept as evidence with `_` in its place. */
const plain = (code: string): string => code.replace(/\W/g, '_');

/** `10003/102:01,02+` is school, group, majors and 服从调剂. */
export function packChoices(choices: readonly Choice[]): string {
  let packed = '';
  for (const { school, group, majors, acceptsReassignment } of choices) {
    packed += `${plain(school)}${group === undefined ? '' : `/${plain(group)}`}:${majors.map(plain).join()}${ANSWERS.get(acceptsReassignment)}`;
  }
  return packed;
}

export function unpackChoices(packed: string): Choice[] {
  return [...packed.matchAll(/(\w*)(?:\/(\w*))?:([\w,]*)([-+;])/g)].map(([, school = '', group, majors, answer]) => ({
    school,
    ...(group !== undefined && { group }),
    majors: majors ? majors.split(',') : [],
    ...(answer !== ';' && { acceptsReassignment: answer === '+' }),
  }));
}

type PackedEvent = [
  time: number,
  action: FormAction,
  revision: number,
  receipt: string,
  address: string,
  device: string,
];
type PackedStanding = [revision: number, time: number, receipt: string, choices: string];

/** Stored by position. New fields go at the end. */
type PackedForm = [
  revision: number,
  action: FormAction,
  receipt: string,
  address: string,
  device: string,
  changes: number,
  unlocks: number,
  locked: 0 | 1,
  choices: string,
  earlier: PackedEvent[],
  standing: PackedStanding | 0,
];

function packEvent({ time, action, revision, receipt, address, device }: FormEvent): PackedEvent {
  return [time, action, revision, receipt, address, device];
}

function unpackEvent([time, action, revision, receipt, address, device]: PackedEvent): FormEvent {
  return { time, action, revision, receipt, address, device };
}

export function packForm({ standing, ...form }: FormState): string {
  return JSON.stringify([
    form.revision,
    form.action,
    form.receipt,
    form.address,
    form.device,
    form.changes,
    form.unlocks,
    form.locked ? 1 : 0,
    form.choices,
    form.earlier.map(packEvent),
    standing ? [standing.revision, standing.time, standing.receipt, standing.choices] : 0,
  ] satisfies PackedForm);
}

export function unpackForm({ time, state }: Pick<Version, 'time' | 'state'>): StoredForm {
  const [revision, action, receipt, address, device, changes, unlocks, locked, choices, earlier, standing] = JSON.parse(
    state,
  ) as PackedForm;
  return {
    time,
    revision,
    action,
    receipt,
    address,
    device,
    changes,
    unlocks,
    locked: locked === 1,
    choices,
    earlier: earlier.map(unpackEvent),
    standing: standing
      ? { revision: standing[0], time: standing[1], receipt: standing[2], choices: standing[3] }
      : undefined,
  };
}
