import type { Sex, Subject, Track } from './candidate.ts';

/** School, group and major codes: upper-case letters and digits, with leading zeros. */
export const CODE = /^[0-9A-Z]{1,12}$/;

/** Each inner list needs one of its subjects: `[['物理'], ['化学', '生物']]` is 物理 and either of the others. `[]` is 不限. */
export type Requirement = Subject[][];

/** One major that a school offers in a batch. Track, school, group and major together identify it. */
export interface PlanRow {
  school: string;
  schoolName: string;
  group?: string;
  major: string;
  majorName: string;
  seats: number;
  track?: Track;
  /** Absent where the file has no such column. */
  requirement?: Requirement;
  /** A plan type that needs the qualification of the same name, such as 国家专项. Absent for the ordinary plan. */
  planType?: string;
  sex?: Sex;
  /** 体检受限 entries that this major warns of. */
  medicalLimits?: string[];
  /** 层次, such as 本科. */
  level?: string;
  fee?: string;
  length?: string;
  notes?: string;
}

/** One batch's plan, indexed by school code. */
export type Plan = ReadonlyMap<string, readonly PlanRow[]>;

export function indexPlan(rows: Iterable<PlanRow>): Plan {
  const schools = new Map<string, PlanRow[]>();
  for (const row of rows) {
    const offered = schools.get(row.school);
    if (offered) offered.push(row);
    else schools.set(row.school, [row]);
  }
  return schools;
}
