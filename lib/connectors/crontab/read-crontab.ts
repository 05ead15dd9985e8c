import { badInput, fieldError } from "@/lib/base/errors";
import type { Statement } from "@/lib/base/statement";
import type { CrontabJob } from "@/lib/protocol/crontab";
import { scheduleErrors } from "@/lib/rules/schedule/check-schedule";
import { leadingTimeFields } from "@/lib/rules/schedule/dialects";
import { isTimeZone } from "@/lib/rules/schedule/zones";
import { POSIX_SHELL } from "@/lib/rules/shell/quote";
import { readLines, splitInput, splitLines, type JobLine, type Flaw } from "./read-lines";
import { say } from "./say";
import { isKnownProgram } from "./suggest-name";
import { readWrapping, type Wrapping } from "./wrap-line";

const USER = /^([\w][\w.-]*\$?)[ \t]+(?=\S)/;
const SYSTEM_ACCOUNT = /^(root|www-data|nobody|daemon|apache|ubuntu|ec2-user)$/;

function splitUser(rest: string): { user: string; gap: string; command: string } | null {
  const [gap, user] = USER.exec(rest) ?? [];
  return gap && user ? { user, gap, command: rest.slice(gap.length) } : null;
}

/** Null where the lines do not settle it: `deploy /srv/report` may be a user and a program, or a program and a file. */
function hasUserColumn(lines: JobLine[]): boolean | null {
  const split = lines.filter(({ rest }) => rest).map(({ rest }) => splitUser(rest));
  if (split.some((each) => each && SYSTEM_ACCOUNT.test(each.user))) return true;
  if (split.every((each) => !each || isKnownProgram(each.user))) return false;
  if (split.some((each) => !each || /^[-<>|&;\d]/.test(each.command))) return false;
  const beginsCommand = (command: string): boolean => readWrapping(command) !== null || /^(cd|test|\[) /.test(command);
  return split.some((each) => each && beginsCommand(each.command)) ? true : null;
}

export interface Reading {
  /** The host's zone. */
  timeZone: string;
  /** Left out, it is told from the lines. */
  userColumn?: boolean;
  /** For a cron that ignores it, as Debian's does. */
  ignoreCronTz?: boolean;
}

export interface Entry extends Pick<CrontabJob, "line" | "schedule" | "user" | "command"> {
  /** All before the command, as it was typed. */
  head: string;
  when: string;
  shell: string;
  variables: JobLine["variables"];
  wrapping: Wrapping | null;
}

export interface Crontab {
  lines: string[];
  entries: Entry[];
  flaws: Flaw[];
  userColumn: boolean;
}

const MOST_LINES = 2000;
const MOST_JOBS = 500;
const LONGEST_LINE = 4000;
/** A job's own schedule may have these, but cron refuses them or reads them in another way. */
const NOT_CRON = /[#?]|(^|[\s,\d])L|[^ -~]/i;

function readSchedule({ line, when, variables }: JobLine, reading: Reading, now: Date): Entry["schedule"] | Flaw {
  if (when === "@reboot") return null;
  const timeZone = (!reading.ignoreCronTz && variables.CRON_TZ) || reading.timeZone;
  if (!isTimeZone(timeZone)) return { line, code: "badZone" };
  const schedule = { cron: when, timeZone };
  const [error] = scheduleErrors(schedule, { unit: "slot", offset: 0 }, now.getTime());
  if (error || when.length > 200) return { line, code: "badSchedule", detail: error?.statement };
  return NOT_CRON.test(when) ? { line, code: "otherDialect" } : schedule;
}

/** Cron takes a sixth field for the command, which then fails at each start. */
function extraFieldFlaw({ line, when, rest }: JobLine, now: Date): Flaw[] {
  const extra = leadingTimeFields(rest.split(/[ \t]+/, 3));
  if (extra.length === 0 || when.startsWith("@")) return [];
  const schedule = { cron: [when, ...extra].join(" "), timeZone: "UTC" };
  const [error] = scheduleErrors(schedule, { unit: "slot", offset: 0 }, now.getTime());
  return [{ line, code: "otherDialect", detail: error?.statement }];
}

function readEntry(job: JobLine, reading: Reading, now: Date): Entry | Flaw {
  const { line, when, variables, rest } = job;
  const schedule = readSchedule(job, reading, now);
  if (schedule && "code" in schedule) return schedule;
  const split = reading.userColumn ? splitUser(rest) : { user: null, gap: "", command: rest };
  if (!split) return { line, code: "noUser" };
  // Cronie's "mail only on failure" is an option of cron's, and no part of the command.
  const [option = ""] = /^-n[ \t]+/.exec(split.command) ?? [];
  const command = split.command.slice(option.length);
  if (/^\s*(#|$)/.test(splitInput(command).command)) return { line, code: "noCommand" };

  const wrapping = readWrapping(command);
  const shell = variables.SHELL || "/bin/sh";
  if (!wrapping && !POSIX_SHELL.test(shell)) return { line, code: "otherShell" };
  const head = job.head + split.gap + option;
  return { line, head, when, schedule, user: split.user, command, shell, variables, wrapping };
}

function refuse(path: string, cause: Statement): never {
  throw badInput(fieldError(path, cause));
}

export function readCrontab(text: string, reading: Reading, now: Date): Crontab {
  if (!isTimeZone(reading.timeZone)) refuse("timeZone", say("badZone"));
  const lines = splitLines(text);
  if (lines.length > MOST_LINES) refuse("crontab", say("tooManyLines", { most: MOST_LINES }));
  const long = lines.findIndex((line) => line.length > LONGEST_LINE);
  if (long >= 0) refuse("crontab", say("longLine", { line: long + 1, most: LONGEST_LINE }));
  const { jobs: jobLines, flaws } = readLines(lines);
  if (jobLines.length > MOST_JOBS) refuse("crontab", say("tooManyJobs", { most: MOST_JOBS }));
  // Before the user column is looked for, where a sixth field would pass for a user.
  const extraFields = jobLines.flatMap((job) => extraFieldFlaw(job, now));
  const jobs = jobLines.filter((job) => !extraFields.some(({ line }) => line === job.line));

  const userColumn = reading.userColumn ?? hasUserColumn(jobs) ?? refuse("userColumn", say("userColumn"));
  const read = jobs.map((job) => readEntry(job, { ...reading, userColumn }, now));
  const entries = read.filter((each): each is Entry => !("code" in each));
  return { lines, entries, flaws: [...flaws, ...extraFields, ...read.filter((each) => "code" in each)], userColumn };
}
