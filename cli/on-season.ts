import { migrate } from '../workloads/database/migrate.ts';
import { closeOffice, openOffice, type Office, type Progress } from '../workloads/office/context.ts';
import { UserError } from '../workloads/process/user-error.ts';
import { runningEnvironment } from './up/folder.ts';

export interface SeasonOptions {
  dir?: string;
}

/** Runs a command's work on the season in `--dir`, or else on the one that the pod's environment names. */
export async function onSeason<Result>(
  { dir }: SeasonOptions,
  work: (office: Office) => Promise<Result>,
): Promise<Result> {
  if (dir === undefined && !process.env.ZHIYUAN_SEASON) {
    throw new UserError(
      'Which season? Give --dir DIR for one that `zhiyuan up` is running, or run this in its office pod.',
    );
  }
  const office = await openOffice(dir === undefined ? undefined : runningEnvironment(dir));
  try {
    await migrate(office.database);
    return await work(office);
  } finally {
    await closeOffice(office);
  }
}

/** A line on standard error every two seconds, so a short job prints none. */
export function showProgress(): Progress {
  let shownAt = performance.now();
  return (stage, done, total) => {
    if (performance.now() - shownAt < 2000) return;
    shownAt = performance.now();
    console.error(`${stage}: ${done}${total === undefined ? '' : ` / ${total}`}`);
  };
}
