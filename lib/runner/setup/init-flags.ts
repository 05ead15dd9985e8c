import type { StageConfig } from "@/lib/runner/config/config-schema";
import { causeOf } from "@/lib/runner/system/cause-of";
import * as first from "./first-config";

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

export function readInitFlags(flags: InitFlags): Partial<first.FirstJob> {
  return {
    name: flags.job === undefined ? undefined : read("--job", flags.job, first.readJobName),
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

function readSchedule({ cron, timeZone, periodUnit, periodOffset }: InitFlags): Partial<first.FirstJob> {
  if (cron === undefined) {
    if (timeZone ?? periodUnit ?? periodOffset) throw new Error("A time zone or a period needs --cron.");
    return {};
  }
  const period = {
    unit: read("--period-unit", periodUnit ?? "slot", first.readUnit),
    offset: read("--period-offset", periodOffset ?? "0", first.readOffset),
  };
  const schedule = first.checkedSchedule({ cron, timeZone: timeZone ?? first.hostTimeZone() }, period);
  return { schedule, period: (periodUnit ?? periodOffset) ? period : undefined };
}

function readStages({ stage = [], check = [] }: InitFlags): StageConfig[] | undefined {
  const stages = stage.map((given) =>
    read("--stage", given, (text): StageConfig => {
      const [, name, kind = "", run = ""] = /^([^:]*):([^:]*):(.*)$/s.exec(text) ?? [];
      if (name === undefined) throw new Error("Give NAME:KIND:COMMAND, such as fetch:input:./fetch.sh.");
      return { name: first.readStageName(name), kind: first.readKind(kind), run: first.readCommand(run) };
    }),
  );
  for (const text of check) {
    const checked = stages.find(({ name }) => text.startsWith(`${name}:`));
    if (!checked) throw new Error("--check: Give STAGE:COMMAND, with the name of a --stage.");
    checked.check = read("--check", text.slice(checked.name.length + 1), first.readCommand);
  }
  return stages.length > 0 ? stages : undefined;
}

function readRetry({ retryCount, retrySeconds, retryCost }: InitFlags): first.FirstJob["retry"] {
  if ((retryCount ?? retrySeconds ?? retryCost) === undefined) return undefined;
  if (retryCount === undefined || retrySeconds === undefined || retryCost === undefined) {
    throw new Error("Retries need all three caps: --retry-count, --retry-seconds and --retry-cost.");
  }
  return {
    count: read("--retry-count", retryCount, first.readRetryCount),
    seconds: read("--retry-seconds", retrySeconds, first.readRetrySeconds),
    costUsd: read("--retry-cost", retryCost, first.readCost),
  };
}
