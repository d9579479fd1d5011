// What the console shows of the messages. Its page imports these types too. Times are milliseconds since 1970.

export type MessageKind =
  | 'save'
  | 'confirm'
  | 'unlock'
  | 'passwordChange'
  | 'staffUnlock'
  | 'staffRestore'
  | 'passwordReset'
  | 'reminder'
  | 'alert';

export interface MessageFailure {
  id: string;
  kind: MessageKind;
  /** Absent for an alert. */
  candidate?: string;
  /** Partly hidden, as `138****0001`. */
  recipient: string;
  attempts: number;
  failedAt: number;
  /** In Chinese. */
  reason: string;
  /** False while it is still being tried again. */
  givenUp: boolean;
}

export interface Outbox {
  /** With neither, nothing is sent. */
  gateways: { webhook: boolean; smtp: boolean };
  /** Not yet delivered, and not given up. */
  waiting: number;
  givenUp: number;
  /** The latest 200. */
  failures: MessageFailure[];
}
