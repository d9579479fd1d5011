export { demoPlan, inventPlan, planCsv } from './plan.ts';
export { demoCandidate, demoRoster, inventRoster } from './roster.ts';
export { DEMO_CANDIDATES, demoSeason } from './season.ts';
