import { parse, type SyntaxNode } from "unbash";
import type { CrontabNote } from "@/lib/protocol/crontab";
import { mostRunsPerDay } from "@/lib/rules/schedule/check-schedule";
import { commandsIn, nodesIn, wordsOf } from "@/lib/rules/shell/syntax";
import type { Named } from "./name-jobs";
import { splitInput } from "./read-lines";

const EVERY_FIVE_MINUTES = 288;

const nodesOf = ({ command }: Named): SyntaxNode[] => nodesIn(parse(splitInput(command).command));

function ignoresFailure(node: SyntaxNode): boolean {
  if (node.type !== "AndOr" || node.operators.at(-1) !== "||") return false;
  const [first = [], ...others] = commandsIn(node).map(wordsOf);
  return !/^(test|\[)$/.test(first[0] ?? "") && /^(true|:|exit 0)$/.test(others.at(-1)?.join(" ") ?? "");
}

const WHEN_WRAPPING: Partial<Record<CrontabNote, (job: Named) => unknown>> = {
  knownLine: ({ status }) => status === "known",
  otherHost: ({ status, wasImported }) => status === "new" && wasImported,
  ownToken: ({ variables }) => variables.RESUMEGATE_TOKEN,
  userColumn: ({ user }) => user,
  hidesFailure: (job) => nodesOf(job).some(ignoresFailure),
  background: (job) => nodesOf(job).some((node) => node.type === "Statement" && node.background),
  frequent: ({ schedule }) => schedule && mostRunsPerDay(schedule) > EVERY_FIVE_MINUTES,
  reboot: ({ schedule }) => !schedule,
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
