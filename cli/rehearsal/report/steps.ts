import { generatorLimit, type Figures, type Stretch } from '../figures.ts';

export function figure(value: number | undefined): string {
  return value?.toLocaleString('en', { maximumFractionDigits: value < 10 ? 1 : 0 }) ?? '–';
}

const percent = (share: number | undefined): string => (share === undefined ? '–' : `${Math.round(share * 100)}%`);

export const perSecond = (count: number | undefined, { from, to }: Stretch): number => (count ?? 0) / (to - from);

const COLUMNS: Record<string, (step: Stretch) => string> = {
  Users: ({ users }) => figure(users),
  'Requests/s': (step) => figure(perSecond(step.responses?.count, step)),
  'Receipts/s': (step) => figure(perSecond(step.receipts, step)),
  'Mean ms': ({ responses }) => figure(responses?.mean),
  'p95 ms': ({ responses }) => figure(responses?.p95),
  'p99 ms': ({ responses }) => figure(responses?.p99),
  'Save p99 ms': ({ byKind }) => figure(byKind.get('save')?.p99),
  'Sign-in mean ms': ({ byKind }) => figure(byKind.get('sign-in')?.mean),
  Errors: ({ errors }) => figure(errors),
  '503s': ({ retries }) => figure(retries),
  'Queued (mean wait)': ({ waits }) => (waits ? `${figure(waits.count)} (${figure(waits.mean / 1000)} s)` : '0'),
  'k6 CPU': ({ k6Cpu }) => percent(k6Cpu),
  'Machine CPU': ({ machineCpu }) => percent(machineCpu),
  'Generator the limit': generatorLimit,
};

/** A header, then a row for each step. */
export function stepTable({ steps }: Figures): string[][] {
  const rows = steps.map((step) => [step.label, ...Object.values(COLUMNS).map((cell) => cell(step))]);
  return [['Step', ...Object.keys(COLUMNS)], ...rows];
}

export function markdown([header = [], ...rows]: string[][]): string {
  const rule = header.map((_, index) => (index === 0 ? '---' : '--:'));
  return [header, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
