import { parse, type SyntaxNode } from "unbash";
import { crontab as words } from "@/lib/i18n/en/crontab";
import { SHARED_BIN, TOKEN_PLACEHOLDER, type CrontabNote, type CrontabImport } from "@/lib/protocol/crontab";
import { mostRunsPerDay } from "@/lib/rules/schedule/check-schedule";
import { commandsIn, nodesIn, wordsOf } from "@/lib/rules/shell/syntax";
import { nameJobs, type Named, type Existing, type Naming } from "./name-jobs";
import { readCrontab, type Crontab, type Reading } from "./read-crontab";
import { splitInput, type Flaw } from "./read-lines";
import { LONGEST_COMMAND, cronWord, wrapCommand } from "./wrap-line";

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

function findNotes(jobs: Named[], hostZone: string): { code: CrontabNote; lines: number[] }[] {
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

export interface CrontabInput extends Reading, Naming {
  crontab: string;
  /** The program, and any arguments, that start the runner on the host. */
  runner?: string[];
}

/** By its whole path, because a longer PATH could change which programs the command finds. */
function runnerFor({ variables, user }: Named, given?: string[]): string {
  if (given) return given.map(cronWord).join(" ");
  return user || variables.HOME ? `${SHARED_BIN}/resumegate` : '"$HOME/.local/bin/resumegate"';
}

/** Cron gives a line only the variables above it, so the missing ones go at the very top. */
function missingVariables(wrapped: Named[], serverUrl: string): string[] {
  return Object.entries({ RESUMEGATE_URL: serverUrl, RESUMEGATE_TOKEN: TOKEN_PLACEHOLDER })
    .filter(([name]) => wrapped.some(({ variables }) => !variables[name]))
    .map(([name, value]) => `${name}=${value}`);
}

function wrapLines(
  { lines, flaws }: Crontab,
  named: (Named | Flaw)[],
  runner?: string[],
): { jobs: Named[]; flaws: Flaw[]; lines: string[] } {
  const result = { jobs: [] as Named[], flaws: [...flaws], lines: [...lines] };
  for (const job of named) {
    if ("code" in job) {
      result.flaws.push(job);
      continue;
    }
    const command = job.wrapping ? job.command : wrapCommand(job.command, { ...job, runner: runnerFor(job, runner) });
    if (Buffer.byteLength(command) > LONGEST_COMMAND) result.flaws.push({ line: job.line, code: "tooLong" });
    else {
      result.jobs.push(job);
      result.lines[job.line - 1] = job.head + command;
    }
  }
  return result;
}

/** What an import would do. A line that cannot become a job comes back as it was, and so goes on as it did. */
export function planImport(
  input: CrontabInput,
  existing: Existing,
  serverUrl: string,
  now: Date,
): { answer: CrontabImport; toCreate: Named[] } {
  const read = readCrontab(input.crontab, input, now);
  const { jobs, flaws, lines } = wrapLines(read, nameJobs(read.entries, input, existing), input.runner);
  const all = [
    ...missingVariables(
      jobs.filter(({ wrapping }) => !wrapping),
      serverUrl,
    ),
    ...lines,
  ];
  const hadOtherLineEnds = input.crontab.split("\r").length > read.lines.join().split("\r").length;
  const lineEnds = hadOtherLineEnds ? [{ code: "lineEnds" as const, lines: [] }] : [];
  const answer: CrontabImport = {
    jobs: jobs.map(({ line, name, status, renamable, schedule, user, command }) => {
      return { line, name, status, renamable, schedule, user, command };
    }),
    problems: flaws
      .sort((a, b) => a.line - b.line)
      .map(({ line, code, detail }) => ({
        line,
        code,
        message: words.problem[code],
        detail: detail?.text,
        detailStatement: detail,
      })),
    notes: [...findNotes(jobs, input.timeZone), ...lineEnds].map((note) => ({
      ...note,
      message: words.note[note.code],
    })),
    userColumn: read.userColumn,
    crontab: all.map((line) => `${line}\n`).join(""),
    serverUrl,
    needsToken: all.includes(`RESUMEGATE_TOKEN=${TOKEN_PLACEHOLDER}`),
  };
  return { answer, toCreate: jobs.filter(({ status }) => status === "new") };
}
