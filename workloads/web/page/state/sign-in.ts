import type { ProblemDocument, SignInRequest, SignInResult, WaitingPlace } from '../../api.ts';
import { backOff, refusalIn, request } from './request.ts';
import { enterSession, farewell, previousVisit, slipPassword } from './session.ts';
import { recall, remember } from './storage.ts';

export type Wait = WaitingPlace | 'busy';

const QUEUED = 'zhiyuan.queued';
const PLACE_KEPT_MS = 120_000;

/** The place is kept by a cookie, but a reload forgets the password, which is never stored. */
export function wasQueued(): boolean {
  return Date.now() - Number(recall(QUEUED)) < PLACE_KEPT_MS;
}

/** Asks until the server lets the candidate in or refuses, or `stop` aborts. */
export async function signIn(
  credentials: SignInRequest,
  onWait: (wait: Wait) => void,
  stop: AbortSignal,
): Promise<ProblemDocument | undefined> {
  for (let attempt = 0; !stop.aborted; attempt++) {
    const answer = await request<SignInResult | WaitingPlace>('/session', { method: 'POST', body: credentials });
    const { body } = answer;
    const refusal = refusalIn(answer);
    if (refusal) return refusal;
    if (body && !('place' in body)) return enter(body, credentials.password);
    if (body) remember(QUEUED, String(Date.now()));
    if (!stop.aborted) onWait(body ?? 'busy');
    await backOff(attempt, answer);
  }
  return undefined;
}

async function enter(result: SignInResult, password: string): Promise<undefined> {
  remember(QUEUED, undefined);
  previousVisit.value = result.previous;
  slipPassword.value = result.mustChangePassword ? password : undefined;
  if (await enterSession()) return;
  farewell.value ??= { text: '密码正确，但浏览器没有保存登录状态。请允许本网站使用 Cookie，或换一个浏览器。' };
}
