import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Notice } from '../../../web/page/views/parts.tsx';
import type { ImportOptions, ImportReport, ImportRequest, JobView } from '../../api.ts';
import { Card, JobProgress } from '../parts/data.tsx';
import { Button, Check, Failure, Select } from '../parts/forms.tsx';
import { batchOptions } from '../parts/pickers.tsx';
import { runJob } from '../state/job.ts';
import { useWork } from '../state/load.ts';
import { call, withQuery } from '../state/session.ts';
import { season, type Batch } from '../state/view.ts';
import { Corrections } from './import-corrections.tsx';
import { Changes, Figures, Problems } from './import-report.tsx';

export type Kind = ImportRequest['kind'];

export const KINDS = {
  plan: [
    '招生计划',
    '要有院校代码、院校名称、专业代码、专业名称和计划数。只替换文件里有的批次和科类；填报期间也可以更正，考生几秒内就能看到。',
  ],
  roster: [
    '考生名单和成绩',
    '新考生要有考生号、姓名和选考科目（或科类）。更新成绩只要考生号和总分两列，密码和志愿不受影响。',
  ],
  eligible: ['征集志愿名单', '只要考生号一列。新名单替换这个批次原有的名单。'],
} as const;

interface Draft {
  name: string;
  upload: string;
  /** What staff have set, and what the report was made with. */
  options: ImportOptions;
  checked?: ImportOptions;
  report?: ImportReport;
}

export const supplementary = (): Batch[] => season.value?.batches.filter((batch) => batch.supplementary) ?? [];

function Verdict({
  draft,
  check,
  commit,
}: {
  draft: Draft;
  check: () => void;
  commit: (allowRemovals: boolean) => void;
}): VNode {
  const [allowed, setAllowed] = useState(false);
  const { report, options, checked } = draft;
  if (!report || options !== checked)
    return (
      <>
        <p>改过设置之后，要重新检查。</p>
        <Button look="button primary" onClick={check}>
          重新检查
        </Button>
      </>
    );
  if (report.problemCount > 0) return <p>文件还有问题，不能导入。请修改文件后重新选择，或调整上面的设置。</p>;
  return (
    <>
      {report.removals > 0 ? (
        <Check checked={allowed} onChange={setAllowed}>
          允许删除文件里没有的 {report.removals} 行计划
        </Check>
      ) : (
        <p>检查通过。现在还没有导入任何内容。</p>
      )}
      <Button look="button primary" disabled={report.removals > 0 && !allowed} onClick={() => commit(allowed)}>
        确认导入
      </Button>
    </>
  );
}

function Finished({ kind, report }: { kind: Kind; report: ImportReport }): VNode {
  const broken = <a href="#/lists/broken">志愿需要修改的名单</a>;
  const next = {
    plan: <>考生现在就能看到。如果更正影响了已保存的志愿，请查看{broken}。</>,
    roster: (
      <>
        新考生的初始密码请到<a href="#/slips">密码条</a>打印。更新过的考生请留意{broken}。
      </>
    ),
    eligible: '名单上的考生现在可以填报。',
  };
  return (
    <Card title="导入完成">
      <Notice tone="good">{next[kind]}</Notice>
      <Figures report={report} />
      <Changes report={report} />
    </Card>
  );
}

export function Importer({ kind }: { kind: Kind }): VNode {
  const [batch, setBatch] = useState(kind === 'eligible' ? supplementary()[0]?.name : undefined);
  const [draft, setDraft] = useState<Draft>();
  const [finished, setFinished] = useState<ImportReport>();
  const [job, setJob] = useState<JobView>();
  const { busy, error, run } = useWork();

  async function check(given: Draft): Promise<void> {
    const { upload, options } = given;
    setDraft(given);
    setDraft({ ...given, checked: options, report: await runJob('/imports', { kind, upload, options }, setJob) });
  }
  async function choose(input: HTMLInputElement): Promise<void> {
    const [file] = input.files ?? [];
    if (!file) return;
    // So that choosing the same file again, after mending it, is a change too.
    input.value = '';
    setFinished(undefined);
    setDraft(undefined);
    const { upload } = await call<{ upload: string }>('POST', withQuery('/uploads', { name: file.name }), file);
    await check({ name: file.name, upload, options: { batch } });
  }
  async function commit(given: Draft, allowRemovals: boolean): Promise<void> {
    const request = { kind, upload: given.upload, options: { ...given.options, allowRemovals }, commit: true };
    const report = await runJob<ImportReport>('/imports', request, setJob);
    setDraft(report.problemCount > 0 ? { ...given, report } : undefined);
    if (report.problemCount === 0) setFinished(report);
  }
  const correct = (change: ImportOptions): void =>
    setDraft((last) => last && { ...last, options: { ...last.options, ...change } });
  function chooseBatch(name: string): void {
    setBatch(name || undefined);
    correct({ batch: name || undefined });
  }
  const batches =
    kind === 'plan'
      ? [['', '按文件的“批次”列'] as const, ...batchOptions()]
      : supplementary().map(({ name, title }) => [name, title] as const);
  return (
    <>
      <fieldset disabled={busy}>
        <Card title={`选择${KINDS[kind][0]}文件`}>
          <p class="hint">{KINDS[kind][1]}</p>
          <div class="row">
            {kind !== 'roster' && (
              <Select label="导入到批次" value={batch ?? ''} options={batches} onChange={chooseBatch} />
            )}
            <label class="button file">
              选择文件
              <input
                class="unseen"
                type="file"
                accept=".csv,.txt,.xlsx,.xlsm,.xls"
                onChange={({ currentTarget }) => run(() => choose(currentTarget))}
              />
            </label>
            <span class="hint">
              {draft ? <b>{draft.name}</b> : 'Excel（100 MB 以内）或 CSV。先检查，确认后才导入。'}
            </span>
          </div>
        </Card>
        {draft?.report && (
          <>
            <Card title="检查结果">
              <Figures report={draft.report} />
              <Problems report={draft.report} />
              <Changes report={draft.report} />
            </Card>
            <Corrections kind={kind} report={draft.report} options={draft.options} onChange={correct} />
          </>
        )}
      </fieldset>
      <Outcome {...{ busy, error, job }}>
        {draft && (
          <Verdict
            draft={draft}
            check={() => run(() => check(draft))}
            commit={(allowed) => run(() => commit(draft, allowed))}
          />
        )}
      </Outcome>
      {finished && <Finished kind={kind} report={finished} />}
    </>
  );
}

/** Stays in sight at the foot of a long report. */
function Outcome({
  busy,
  error,
  job,
  children,
}: {
  busy: boolean;
  error?: string;
  job?: JobView;
  children?: VNode;
}): VNode | null {
  if (busy)
    return (
      <div class="card foot">
        <JobProgress job={job ?? { state: 'running', progress: { stage: '正在上传', done: 0 } }} />
      </div>
    );
  return error || children ? (
    <div class="card foot">
      <Failure error={error} />
      <div class="spread">{children}</div>
    </div>
  ) : null;
}
