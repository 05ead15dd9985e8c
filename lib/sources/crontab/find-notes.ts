import { mostRunsPerDay } from "@/lib/schedule/check-schedule";
import type { Named } from "./name-jobs";
import { splitInput } from "./read-lines";
import { tokensOf } from "./shell-words";
import type { CrontabNote } from "./views";

const EVERY_FIVE_MINUTES = 288;
/** The runner keeps PATH and the shell for a resume, and the rest are for cron or for the runner. */
const NOT_FOR_THE_COMMAND = /^(PATH|SHELL|MAILTO|MAILFROM|CRON_TZ|RESUMEGATE_\w+)$/;

const tokens = ({ command }: Named): string[] => tokensOf(splitInput(command).command);

const WHEN_WRAPPING: Partial<Record<CrontabNote, (job: Named) => unknown>> = {
  knownLine: ({ status }) => status === "known",
  ownToken: ({ variables }) => variables.RESUMEGATE_TOKEN,
  userColumn: ({ user }) => user,
  hidesFailure: (job) => /(\|\||;) (true|:|exit 0)$/.test(tokens(job).join(" ")),
  background: (job) => tokens(job).includes("&"),
  frequent: ({ schedule }) => schedule && mostRunsPerDay(schedule) > EVERY_FIVE_MINUTES,
  reboot: ({ schedule }) => !schedule,
  input: ({ command }) => splitInput(command).input,
  variables: ({ variables }) => Object.keys(variables).some((name) => !NOT_FOR_THE_COMMAND.test(name)),
};

export function findNotes(jobs: Named[], hostZone: string): { code: CrontabNote; lines: number[] }[] {
  const note = (code: string, applies: (job: Named) => unknown): { code: CrontabNote; lines: number[] } => ({
    code: code as CrontabNote,
    lines: jobs.filter(applies).map(({ line }) => line),
  });
  return [
    note("cronTz", ({ schedule }) => schedule && schedule.timeZone !== hostZone),
    note("retimed", ({ wrapping, when }) => wrapping?.cron && wrapping.cron !== when),
    ...Object.entries(WHEN_WRAPPING).map(([code, applies]) => note(code, (job) => !job.wrapping && applies(job))),
  ].filter(({ lines }) => lines.length > 0);
}
