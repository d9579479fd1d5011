import { deskRoutes } from './desk.ts';
import { jobRoutes } from './jobs.ts';
import { listRoutes } from './lists.ts';
import { progressRoutes } from './progress.ts';
import type { OpenRoute, Route } from './route.ts';
import { openRoutes, sessionRoutes } from './session.ts';
import { slipRoutes } from './slips.ts';
import { staffRoutes } from './staff.ts';

/** The whole API, under `/api`. Nothing is served that is not here, and nothing is here without its permit. */
export const ROUTES: readonly (Route | OpenRoute)[] = [
  ...openRoutes,
  ...sessionRoutes,
  ...progressRoutes,
  ...listRoutes,
  ...deskRoutes,
  ...slipRoutes,
  ...jobRoutes,
  ...staffRoutes,
];
