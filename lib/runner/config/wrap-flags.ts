import { readlinkSync } from "node:fs";
import type { JobInput } from "@/lib/protocol/job-definition";
import { STAGE_KINDS, isWriting, stageKey, type Stage } from "@/lib/rules/decision/stages";
import { LONGEST_WAIT_SECONDS } from "@/lib/rules/decision/types";
import { graceForRandomDelay } from "@/lib/rules/schedule/dialects";
import { PERIOD_UNITS, type PeriodRule } from "@/lib/rules/schedule/types";
import type { Environment } from "@/lib/runner/system/environment";
import { checkName } from "./names";
import type { Wrapping } from "./wrapped-job";

export interface WrapFlags extends Pick<Wrapping, "output"> {
  job: string;
  cron?: string;
  timeZone?: string;
  owner?: string;
  runbook?: string;
  period?: string;
  stage?: string[];
  skips?: boolean;
  check?: string[];
  timeout?: string;
  okExit?: string[];
  skipExit?: string[];
  guards?: boolean;
  overlap?: "hold" | "allow";
  offline?: Wrapping["offline"];
  resume?: "manual" | "agent";
  sendLog?: boolean;
  needs?: string[];
  wait?: string;
}

const ONE_STAGE: Stage[] = [{ name: "run", kind: "save" }];
const LONGEST_TIMEOUT_SECONDS = 20 * 86_400;

/** `period` is set where --period names one period, and not a rule. */
export function readWrapFlags(flags: WrapFlags, command: string[], env: Environment): Wrapping & { period?: string } {
  if (!command[0]?.trim()) throw new Error("Give the command after --, as in: resumegate run --job NAME -- COMMAND");
  const stages = flags.stage ? readStages(flags.stage) : ONE_STAGE;
  if (flags.skips && stages.length < 2) throw new Error("--skips needs at least two --stage options.");

  const [okExit, skipExit] = [readExitCodes("--ok-exit", flags.okExit), readExitCodes("--skip-exit", flags.skipExit)];
  const inBoth = okExit?.find((code) => skipExit?.includes(code));
  if (inBoth) throw new Error(`Exit code ${inBoth} cannot be in both --ok-exit and --skip-exit.`);

  const rule = readPeriodRule(flags);
  return {
    name: checkName("--job", flags.job),
    command,
    directory: process.cwd(),
    stages: withChecks(stages, flags.check ?? []),
    definition: {
      ...readSchedule(flags, env),
      ...(rule && { period: rule }),
      ...(flags.owner !== undefined && { owner: checkName("--owner", flags.owner, 100) }),
      ...(flags.runbook !== undefined && { runbook: readRunbook(flags.runbook) }),
      ...(flags.resume && { resume: { via: flags.resume } }),
      ...(flags.needs && { needs: [...new Set(flags.needs.map((name) => checkName("--needs", name)))] }),
      ...(flags.wait !== undefined && { waitSeconds: readWait(flags.wait) }),
      ...(flags.overlap && { overlap: flags.overlap }),
    },
    okExit,
    skipExit,
    guards: flags.guards,
    skips: flags.skips ?? false,
    offline: flags.offline,
    sendLog: flags.sendLog ?? false,
    output: flags.output,
    timeoutSeconds: flags.timeout === undefined ? undefined : readTimeout(flags.timeout),
    period: rule ? undefined : flags.period,
  };
}

function readStages(texts: string[]): Stage[] {
  const stages = texts.map((text): Stage => {
    const kind = STAGE_KINDS.find((each) => text.endsWith(`:${each}`));
    if (!kind) throw new Error(`--stage ${text}: Give NAME:KIND, where KIND is one of: ${STAGE_KINDS.join(", ")}.`);
    return { name: checkName("--stage", text.slice(0, -kind.length - 1), 100), kind };
  });
  const keys = new Set(stages.map(({ name }) => stageKey(name)));
  if (keys.size < stages.length) throw new Error("--stage: Two stages have the same name.");
  return stages;
}

/** One check must not answer for two stages, so where several write, each names its own. */
function withChecks(stages: Stage[], texts: string[]): Wrapping["stages"] {
  const writing = stages.filter(isWriting);
  const checks = new Map<Stage, string>();
  for (const text of texts) {
    const named = writing.find(({ name }) => text.startsWith(`${name}:`));
    const stage = named ?? (writing.length === 1 ? writing[0] : undefined);
    if (!stage) throw new Error("--check: Give STAGE:COMMAND, where STAGE is a save or external stage.");
    const check = named ? text.slice(named.name.length + 1) : text;
    // The shell ends an empty line with 0, which would read as "found".
    if (!check.trim()) throw new Error("--check is empty. Give a command that inspects the destination.");
    checks.set(stage, check);
  }
  return stages.map((stage) => ({ ...stage, check: checks.get(stage) }));
}

function readSchedule({ cron, timeZone }: WrapFlags, env: Environment): Pick<JobInput, "schedule" | "graceSeconds"> {
  if (cron === undefined && timeZone !== undefined) throw new Error("--time-zone needs --cron.");
  if (cron === undefined) return {};
  const schedule = { cron: checkName("--cron", cron), timeZone: timeZone ?? (env.CRON_TZ || hostZone()) };
  const graceSeconds = graceForRandomDelay(env.RANDOM_DELAY);
  return { schedule, ...(graceSeconds && { graceSeconds }) };
}

/** Cron keeps the system's zone, whatever TZ a crontab sets. */
export function hostZone(): string {
  try {
    const [, zone] = /zoneinfo\/(?:posix\/|right\/)?(.+)$/.exec(readlinkSync("/etc/localtime")) ?? [];
    if (zone) return zone;
  } catch {
    // It is a copy, or is not there.
  }
  return new Intl.DateTimeFormat().resolvedOptions().timeZone;
}

function readPeriodRule({ period = "", cron }: WrapFlags): PeriodRule | null {
  const [, word, rest] = /^([a-z]+)(:.*|-\d{1,3})?$/.exec(period) ?? [];
  const unit = PERIOD_UNITS.find((each) => each === word);
  // As a name it would be the same period every night, and only the first night would run.
  if (!unit && /^(today|yesterday|hourly|daily|weekly|monthly)$/.test(period)) {
    throw new Error(`--period ${period}: Give a unit, such as day, or day:-1 for yesterday.`);
  }
  if (!unit) return null;
  if (rest && !/^:[+-]?\d{1,3}$/.test(rest)) throw new Error(`--period ${period}: Give UNIT:OFFSET, such as day:-1.`);
  if (cron === undefined)
    throw new Error(`--period ${period} needs --cron, because periods are worked out from the scheduled times.`);
  return { unit, offset: Number(rest?.slice(1) ?? 0) };
}

/** 0 means success whatever the lists say, so it may be among the codes that do. */
function readExitCodes(flag: "--ok-exit" | "--skip-exit", texts?: string[]): number[] | undefined {
  const codes = texts?.flatMap((text) => text.trim().split(/\s*,\s*|\s+/));
  const least = flag === "--ok-exit" ? 0 : 1;
  if (codes?.some((code) => !/^\d+$/.test(code) || Number(code) < least || Number(code) > 255)) {
    throw new Error(`${flag}: Give exit codes from 1 to 255, such as 24 or 23,24.`);
  }
  return codes?.map(Number).filter((code) => code > 0);
}

function readRunbook(text: string): string {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return text;
  throw new Error("--runbook: Give a link that starts with http:// or https://.");
}

function readWait(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= LONGEST_WAIT_SECONDS) return Number(text);
  throw new Error(`--wait: Give a whole number of seconds, from 0 to ${LONGEST_WAIT_SECONDS}.`);
}

function readTimeout(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= LONGEST_TIMEOUT_SECONDS) return seconds;
  throw new Error(`--timeout: Give a number of seconds above 0, and at most ${LONGEST_TIMEOUT_SECONDS}.`);
}
