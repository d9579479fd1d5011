import { useComputed } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { normalizeChoices, normalizeCode } from '../../../rules/check.ts';
import { mayChoose } from '../../../rules/eligibility.ts';
import type { Choice, ChoiceProblem } from '../../../rules/form.ts';
import type { CodeWidths } from '../../../rules/lookup.ts';
import { CODE } from '../../../rules/plan.ts';
import type { Row } from '../draft/rows.ts';
import { Icon, type IconName } from '../views/icon.tsx';
import { factsOf, namesOf } from '../views/names.ts';
import type { Desk } from './desk.ts';

interface CardProps {
  desk: Desk;
  row: Row;
  index: number;
  errors: ChoiceProblem[];
  warnings: ChoiceProblem[];
}

export function ChoiceCard({ desk, row, index, errors, warnings }: CardProps): VNode {
  const { filing } = desk;
  const { shape, majorsPerChoice } = filing.batch.value;
  const typing = useComputed(() => desk.typing.value === row.id).value;
  const choice = normalizeChoices([row], shape)[0] as Choice;
  const early = prematureCodes(desk, choice, typing);
  const shown = errors.filter(({ code }) => !early.includes(code));
  const has = (pattern: RegExp): boolean => shown.some(({ code }) => pattern.test(code));
  const looking = filing.catalog.value?.covers(choice) === false;
  const fields = { desk, row, index };
  return (
    <li
      id={`choice-${row.id}`}
      class={shown.length > 0 ? 'choice faulty' : 'choice'}
      aria-label={`第 ${index + 1} 志愿`}
    >
      <span class="number">{index + 1}</span>
      <div class="school">
        <CodeField
          {...fields}
          label="院校代码"
          value={row.school}
          invalid={has(/_school$/)}
          write={(school) => ({ school })}
        >
          <strong>{namesOf(filing, choice).school ?? <span class="hint">{looking && '正在查询……'}</span>}</strong>
        </CodeField>
        {shape === 'Group' && (
          <CodeField
            {...fields}
            label="专业组代码"
            value={row.group}
            invalid={has(/(unknown|missing)_group/)}
            write={(group) => ({ group })}
          >
            <span class="hint">{choice.group && `专业组 ${choice.group}`}</span>
          </CodeField>
        )}
      </div>
      <div class="major-fields">
        {majorSlots(row.majors, majorsPerChoice).map((_, slot) => (
          <MajorField
            key={slot}
            {...fields}
            choice={choice}
            slot={slot}
            faulty={has(/major|subject|track|sex|qualified|line/)}
          />
        ))}
        {shape !== 'Major' && <Reassignment {...fields} />}
      </div>
      <Messages id={row.id} errors={shown} warnings={warnings} />
      <Controls {...fields} />
    </li>
  );
}

/** Nobody is told off for a field that they have not reached, or a code that they are halfway through. */
function prematureCodes(desk: Desk, choice: Choice, typing: boolean): string[] {
  const missing = desk.tried.value && !typing ? [] : ['missing_school', 'missing_group', 'missing_major'];
  if (!typing) return missing;
  const widths = desk.filing.catalog.value?.widths.value;
  const isShort = (kind: keyof CodeWidths, codes: string[]): boolean =>
    codes.some((code) => CODE.test(code) && code.length < (widths?.[kind] ?? 0));
  return [
    ...missing,
    ...(isShort('school', [choice.school]) ? ['unknown_school'] : []),
    ...(isShort('group', [choice.group ?? '']) ? ['unknown_group'] : []),
    ...(isShort('major', choice.majors) ? ['unknown_major'] : []),
  ];
}

/** The majors so far, and one empty field while there is room. */
function majorSlots(majors: string[], limit: number): string[] {
  return majors.length < limit && majors[majors.length - 1] !== '' ? [...majors, ''] : majors;
}

type FieldProps = Pick<CardProps, 'desk' | 'row' | 'index'>;

function MajorField(props: FieldProps & { choice: Choice; slot: number; faulty: boolean }): VNode {
  const { desk, row, choice, slot } = props;
  const { batch, profile } = desk.filing;
  const typed = row.majors[slot] ?? '';
  const [offer] = namesOf(desk.filing, { ...choice, majors: [normalizeCode(typed)] }).majors;
  const suits = offer ? mayChoose(offer, profile.value, batch.value.scoreLines) : !typed && choice.majors.length > 0;
  return (
    <CodeField
      {...props}
      label={batch.value.majorsPerChoice > 1 ? `专业 ${slot + 1} 代码` : '专业代码'}
      value={typed}
      invalid={props.faulty && !suits}
      write={(major) => ({ majors: Object.assign([...row.majors], { [slot]: major }) })}
    >
      {offer && (
        <>
          {offer.majorName}
          <small>{factsOf(offer)}</small>
          {offer.notes && <small>{offer.notes}</small>}
        </>
      )}
    </CodeField>
  );
}

interface CodeProps extends FieldProps {
  label: string;
  value: string | undefined;
  invalid: boolean;
  write: (value: string) => Partial<Choice>;
  children: ComponentChildren;
}

function CodeField({ desk, row, index, label, value = '', invalid, write, children }: CodeProps): VNode {
  const id = `name-${row.id}-${label.replace(/ /g, '')}`;
  return (
    <div class="code-field">
      <input
        aria-label={`第 ${index + 1} 志愿${label}`}
        aria-describedby={`${id} messages-${row.id}`}
        aria-invalid={invalid}
        placeholder={label.replace(/([组 ])代码/, '$1').trim()}
        autocomplete="off"
        autocapitalize="characters"
        enterkeyhint="next"
        spellcheck={false}
        maxLength={24}
        value={value}
        onInput={(event) => desk.type(row.id, label, write(event.currentTarget.value))}
        // Rewriting the text any earlier would break an input method's composition.
        onBlur={() => value === normalizeCode(value) || desk.type(row.id, label, write(normalizeCode(value)))}
        onKeyDown={(event) => event.key === 'Enter' && !event.isComposing && advance(event.currentTarget, desk)}
        onPaste={(event) => divertTable(event, desk)}
      />
      <div class="name" id={id}>
        {children}
      </div>
    </div>
  );
}

/** Enter goes to the next code, and from the last one to a new choice. */
function advance(input: HTMLInputElement, desk: Desk): void {
  const inputs = [...document.querySelectorAll<HTMLInputElement>('.code-field input')];
  const next = inputs[inputs.indexOf(input) + 1];
  if (next) next.focus();
  else desk.insertAt(desk.rows.length);
}

function divertTable(event: ClipboardEvent, desk: Desk): void {
  const text = event.clipboardData?.getData('text') ?? '';
  if (!/[\t\n]/.test(text.trim())) return;
  event.preventDefault();
  desk.panel.value = { name: 'paste', text };
}

function Reassignment({ desk, row, index }: FieldProps): VNode {
  return (
    <label class="check">
      <input
        type="checkbox"
        aria-label={`第 ${index + 1} 志愿服从专业调剂`}
        checked={row.acceptsReassignment === true}
        onChange={(event) => desk.type(row.id, 'reassignment', { acceptsReassignment: event.currentTarget.checked })}
      />
      服从专业调剂
    </label>
  );
}

function Messages({ id, errors, warnings }: Pick<CardProps, 'errors' | 'warnings'> & { id: number }): VNode {
  const line = (tone: string, prefix: string) => (problem: ChoiceProblem) => (
    <p key={problem.message} class={`problem ${tone}`}>
      {prefix + problem.message}
    </p>
  );
  return (
    <div class="messages" id={`messages-${id}`} aria-live="polite">
      {errors.map(line('bad', ''))}
      {warnings.map(line('warn', '提醒：'))}
    </div>
  );
}

function Controls({ desk, row, index }: FieldProps): VNode {
  const control = (icon: IconName, label: string, onClick: () => void): VNode => (
    <button
      type="button"
      class={`icon-button ${icon}`}
      title={label}
      aria-label={`第 ${index + 1} 志愿${label}`}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
  return (
    <div class="controls">
      {control('up', '上移', () => desk.move(index, index - 1, '.up'))}
      {control('down', '下移', () => desk.move(index, index + 1, '.down'))}
      {control('remove', '删除', () => desk.remove(index))}
      {control('more', '更多操作', () => (desk.panel.value = { name: 'row', id: row.id }))}
    </div>
  );
}
