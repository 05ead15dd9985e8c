import { Document } from "yaml";
import { jobName, stageName } from "@/lib/base/fields";
import { STAGE_KINDS, isWriting, stageKey } from "@/lib/rules/decision/stages";
import { scheduleErrors } from "@/lib/rules/schedule/check-schedule";
import { PERIOD_UNITS, type CronSchedule, type PeriodRule } from "@/lib/rules/schedule/types";
import { configSchema, type StageConfig } from "@/lib/runner/config/config-schema";
import { causeOf } from "@/lib/runner/system/cause-of";
import { printLine, type Prompter } from "@/lib/runner/system/terminal";

export interface FirstJob {
  name: string;
  schedule?: CronSchedule;
  period?: PeriodRule;
  retry?: { count: number; seconds: number; costUsd: number };
  stages: StageConfig[];
}

// Each of these reads one answer, from a flag or the terminal alike, and throws the reason why it will not do.

function readName(schema: typeof jobName, text: string): string {
  const { data, error } = schema.safeParse(text);
  if (error) throw new Error(error.issues[0]?.message);
  return data;
}

const readJobName = (text: string): string => readName(jobName, text);
const readStageName = (text: string): string => readName(stageName, text);

function readChoice<Choice extends string>(choices: readonly Choice[], text: string): Choice {
  const choice = choices.find((each) => each === text);
  if (!choice) throw new Error(`Give one of: ${choices.join(", ")}.`);
  return choice;
}

const readKind = (text: string): StageConfig["kind"] => readChoice(STAGE_KINDS, text);
const readUnit = (text: string): PeriodRule["unit"] => readChoice(PERIOD_UNITS, text);

function readCommand(text: string): string {
  if (!text.trim()) throw new Error("Give a command.");
  return text;
}

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^-?\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new Error(`Give a whole number from ${least} to ${most}.`);
  };
}

export const readOffset = wholeNumber(-366, 366);
const readRetryCount = wholeNumber(0, 100);
const readRetrySeconds = wholeNumber(1, 366 * 86_400);

function readCost(text: string): number {
  if (!/^\d{1,9}(\.\d+)?$/.test(text)) throw new Error("Give an amount in US dollars, such as 0 or 1.50.");
  return Number(text);
}

function checkedSchedule(schedule: CronSchedule, period: PeriodRule = { unit: "slot", offset: 0 }): CronSchedule {
  const [flaw] = scheduleErrors(schedule, period, Date.now());
  if (flaw) throw new Error(flaw.message);
  return schedule;
}

function hostTimeZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";
}

export function firstConfig({ name, schedule, period, retry, stages }: FirstJob, schemaAddress: string): string {
  const config = { jobs: { [name]: { schedule, period, retry, resume: { via: "manual" }, stages } } };
  const [flaw] = configSchema.safeParse(config).error?.issues ?? [];
  if (flaw) throw new Error(`${flaw.path.join(".")}: ${flaw.message}`);

  const document = new Document(config);
  document.commentBefore = ` yaml-language-server: $schema=${schemaAddress}`;
  const comment = (path: (string | number)[], text: string): void =>
    void Object.assign(document.getIn(["jobs", name, ...path], true) as object, { comment: ` ${text}` });
  comment(["resume", "via"], "or agent, with `resumegate agent` running on this host");
  for (const [index, stage] of stages.entries()) {
    if (stage.kind === "external")
      comment(["stages", index, "kind"], "has to confirm its external operation, as `resumegate once` does");
    if (isWriting(stage) && !stage.check) {
      comment(
        ["stages", index],
        "check: a command that exits with 0 if the result is there, and 3 if it is certainly not",
      );
    }
  }
  // A reader that merges keys must not take a job named << for a merge.
  return document.toString({ lineWidth: 0 }).replace(/^ {2}<<:/m, '  "<<":');
}

export interface InitFlags {
  config: string;
  job?: string;
  cron?: string;
  timeZone?: string;
  periodUnit?: string;
  periodOffset?: string;
  stage?: string[];
  check?: string[];
  retryCount?: string;
  retrySeconds?: string;
  retryCost?: string;
}

export function readInitFlags(flags: InitFlags): Partial<FirstJob> {
  return {
    name: flags.job === undefined ? undefined : read("--job", flags.job, readJobName),
    ...readSchedule(flags),
    stages: readStages(flags),
    retry: readRetry(flags),
  };
}

function read<Given, Value>(flag: string, given: Given, reader: (given: Given) => Value): Value {
  try {
    return reader(given);
  } catch (error) {
    throw new Error(`${flag}: ${causeOf(error)}`, { cause: error });
  }
}

function readSchedule({ cron, timeZone, periodUnit, periodOffset }: InitFlags): Partial<FirstJob> {
  if (cron === undefined) {
    if (timeZone ?? periodUnit ?? periodOffset) throw new Error("A time zone or a period needs --cron.");
    return {};
  }
  const period = {
    unit: read("--period-unit", periodUnit ?? "slot", readUnit),
    offset: read("--period-offset", periodOffset ?? "0", readOffset),
  };
  const schedule = checkedSchedule({ cron, timeZone: timeZone ?? hostTimeZone() }, period);
  return { schedule, period: (periodUnit ?? periodOffset) ? period : undefined };
}

function readStages({ stage = [], check = [] }: InitFlags): StageConfig[] | undefined {
  const stages = stage.map((given) =>
    read("--stage", given, (text): StageConfig => {
      const [, name, kind = "", run = ""] = /^([^:]*):([^:]*):(.*)$/s.exec(text) ?? [];
      if (name === undefined) throw new Error("Give NAME:KIND:COMMAND, such as fetch:input:./fetch.sh.");
      return { name: readStageName(name), kind: readKind(kind), run: readCommand(run) };
    }),
  );
  for (const text of check) {
    const checked = stages.find(({ name }) => text.startsWith(`${name}:`));
    if (!checked) throw new Error("--check: Give STAGE:COMMAND, with the name of a --stage.");
    checked.check = read("--check", text.slice(checked.name.length + 1), readCommand);
  }
  return stages.length > 0 ? stages : undefined;
}

function readRetry({ retryCount, retrySeconds, retryCost }: InitFlags): FirstJob["retry"] {
  if ((retryCount ?? retrySeconds ?? retryCost) === undefined) return undefined;
  if (retryCount === undefined || retrySeconds === undefined || retryCost === undefined) {
    throw new Error("Retries need all three limits: --retry-count, --retry-seconds and --retry-cost.");
  }
  return {
    count: read("--retry-count", retryCount, readRetryCount),
    seconds: read("--retry-seconds", retrySeconds, readRetrySeconds),
    costUsd: read("--retry-cost", retryCost, readCost),
  };
}

/** Asks for all that the flags left open. */
export async function askFirstJob(prompter: Prompter, given: Partial<FirstJob>): Promise<FirstJob> {
  const name = given.name ?? (await prompter.askUntil("The job's name:", readJobName));
  const { schedule, period } = given.schedule ? given : await askSchedule(prompter);
  const stages = given.stages ?? (await askStages(prompter));
  return { name, schedule, period, stages, retry: given.retry ?? (await askRetry(prompter)) };
}

async function askSchedule({ askUntil }: Prompter): Promise<Pick<FirstJob, "schedule" | "period">> {
  const cron = await askUntil(
    "Its cron schedule, such as 0 9 * * * (Enter for none):",
    (text) => text && checkedSchedule({ cron: text, timeZone: "UTC" }).cron,
  );
  if (!cron) return {};
  const zone = hostTimeZone();
  const schedule = await askUntil(`The schedule's time zone [${zone}]:`, (text) =>
    checkedSchedule({ cron, timeZone: text || zone }),
  );
  const unit = await askUntil(
    "What one run covers: slot (one scheduled time), hour, day, week or month [slot]:",
    (text) => {
      const chosen = readUnit(text || "slot");
      checkedSchedule(schedule, { unit: chosen, offset: 0 });
      return chosen;
    },
  );
  if (unit === "slot") return { schedule };
  const offset = await askUntil(`Which ${unit}: 0 for the current one, -1 for the previous one [0]:`, (text) =>
    readOffset(text || "0"),
  );
  return { schedule, period: { unit, offset } };
}

async function askStages({ ask, askUntil }: Prompter): Promise<StageConfig[]> {
  printLine(
    "Now list its stages in order. A stage reads data (input), processes it (compute), stores a result (save) or sends something (external).",
  );
  const stages: StageConfig[] = [];
  for (;;) {
    const question = `Name of stage ${stages.length + 1}${stages.length > 0 ? " (Enter to finish)" : ""}:`;
    const name = await askUntil(question, (text) => {
      if (stages.some((stage) => stageKey(stage.name) === stageKey(text)))
        throw new Error("Another stage already has that name.");
      return !text && stages.length > 0 ? null : readStageName(text);
    });
    if (name === null) return stages;
    const kind = await askUntil("  Its kind (input, compute, save or external):", readKind);
    const run = await askUntil("  Its command:", readCommand);
    const check = isWriting({ name, kind })
      ? await ask("  A command that looks for its result: exit 0 if there, 3 if certainly not (Enter for none):")
      : "";
    stages.push({ name, kind, run, check: check || undefined });
  }
}

async function askRetry({ askUntil }: Prompter): Promise<FirstJob["retry"]> {
  printLine("Only input and compute stages are retried, within three limits for the whole run.");
  return {
    count: await askUntil("  Maximum number of retries [0]:", (text) => readRetryCount(text || "0")),
    seconds: await askUntil("  Time limit in seconds [600]:", (text) => readRetrySeconds(text || "600")),
    costUsd: await askUntil("  Cost limit in US dollars [0]:", (text) => readCost(text || "0")),
  };
}
