import { Document } from "yaml";
import { jobName, stageName } from "@/lib/base/fields";
import { STAGE_KINDS, isWriting } from "@/lib/rules/decision/stages";
import { scheduleErrors } from "@/lib/rules/schedule/check-schedule";
import { PERIOD_UNITS, type CronSchedule, type PeriodRule } from "@/lib/rules/schedule/types";
import { configSchema, type StageConfig } from "@/lib/runner/config/config-schema";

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

export const readJobName = (text: string): string => readName(jobName, text);
export const readStageName = (text: string): string => readName(stageName, text);

function readChoice<Choice extends string>(choices: readonly Choice[], text: string): Choice {
  const choice = choices.find((each) => each === text);
  if (!choice) throw new Error(`Give one of: ${choices.join(", ")}.`);
  return choice;
}

export const readKind = (text: string): StageConfig["kind"] => readChoice(STAGE_KINDS, text);
export const readUnit = (text: string): PeriodRule["unit"] => readChoice(PERIOD_UNITS, text);

export function readCommand(text: string): string {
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
export const readRetryCount = wholeNumber(0, 100);
export const readRetrySeconds = wholeNumber(1, 366 * 86_400);

export function readCost(text: string): number {
  if (!/^\d{1,9}(\.\d+)?$/.test(text)) throw new Error("Give an amount in US dollars, such as 0 or 1.50.");
  return Number(text);
}

export function checkedSchedule(
  schedule: CronSchedule,
  period: PeriodRule = { unit: "slot", offset: 0 },
): CronSchedule {
  const [flaw] = scheduleErrors(schedule, period, Date.now());
  if (flaw) throw new Error(flaw.message);
  return schedule;
}

export function hostTimeZone(): string {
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
      comment(["stages", index, "kind"], "has to confirm its effect, as `resumegate once` does");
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
