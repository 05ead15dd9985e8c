import type { Statement } from "@/lib/base/statement";

export const TOKEN_PLACEHOLDER = "PASTE_THE_JOB_TOKEN";
export const LONGEST_CRONTAB = 500_000;
/** Where the runner is looked for when it is not in the crontab's own home. */
export const SHARED_BIN = "/usr/local/bin";

/** Why a line is given back as it was, with no job. */
export type LineProblem =
  | "unreadable"
  | "emptyVariable"
  | "controlCharacter"
  | "noCommand"
  | "noUser"
  | "badSchedule"
  | "otherDialect"
  | "badZone"
  | "otherShell"
  | "tooLong"
  | "badName"
  | "nameTaken";

/** What a person should know before installing the wrapped crontab. */
export type CrontabNote =
  | "cronTz"
  | "knownLine"
  | "otherHost"
  | "ownToken"
  | "frequent"
  | "reboot"
  | "background"
  | "hidesFailure"
  | "userColumn"
  | "retimed"
  | "lineEnds";

export interface CrontabJob {
  /** From 1, in the crontab as it was sent. */
  line: number;
  name: string;
  /** `known`: an earlier import made its job. `wrapped`: the line was wrapped already, and is left alone. */
  status: "new" | "known" | "wrapped";
  /** Only where the line does not name its job already. */
  renamable: boolean;
  schedule: { cron: string; timeZone: string } | null;
  user: string | null;
  command: string;
}

export interface CrontabImport {
  jobs: CrontabJob[];
  problems: { line: number; code: LineProblem; message: string; detail?: string; detailStatement?: Statement }[];
  notes: { code: CrontabNote; lines: number[]; message: string }[];
  userColumn: boolean;
  /** The whole crontab, with its job lines wrapped. */
  crontab: string;
  /** The crontab has the placeholder where a job token belongs. */
  needsToken: boolean;
  serverUrl: string;
}

/** Done where the crontab is shown, so that the token need not travel with it. */
export function withToken(crontab: string, token: string): string {
  return crontab.replace(`RESUMEGATE_TOKEN=${TOKEN_PLACEHOLDER}`, () => `RESUMEGATE_TOKEN=${token}`);
}
