import { isWriting, stageKey } from "@/lib/rules/decision/stages";
import type { StageConfig } from "@/lib/runner/config/config-schema";
import { printLine } from "@/lib/runner/system/plain-text";
import type { Prompter } from "@/lib/runner/system/prompter";
import * as first from "./first-config";

/** Asks for all that the flags left open. */
export async function askFirstJob(prompter: Prompter, given: Partial<first.FirstJob>): Promise<first.FirstJob> {
  const name = given.name ?? (await prompter.askUntil("The job's name:", first.readJobName));
  const { schedule, period } = given.schedule ? given : await askSchedule(prompter);
  const stages = given.stages ?? (await askStages(prompter));
  return { name, schedule, period, stages, retry: given.retry ?? (await askRetry(prompter)) };
}

async function askSchedule({ askUntil }: Prompter): Promise<Pick<first.FirstJob, "schedule" | "period">> {
  const cron = await askUntil(
    "Its cron schedule, such as 0 9 * * * (Enter for none):",
    (text) => text && first.checkedSchedule({ cron: text, timeZone: "UTC" }).cron,
  );
  if (!cron) return {};
  const zone = first.hostTimeZone();
  const schedule = await askUntil(`The schedule's time zone [${zone}]:`, (text) =>
    first.checkedSchedule({ cron, timeZone: text || zone }),
  );
  const unit = await askUntil(
    "What one run covers: slot (its start time), hour, day, week or month [slot]:",
    (text) => {
      const chosen = first.readUnit(text || "slot");
      first.checkedSchedule(schedule, { unit: chosen, offset: 0 });
      return chosen;
    },
  );
  if (unit === "slot") return { schedule };
  const offset = await askUntil(`Which ${unit}: 0 for the present one, -1 for the one before [0]:`, (text) =>
    first.readOffset(text || "0"),
  );
  return { schedule, period: { unit, offset } };
}

async function askStages({ ask, askUntil }: Prompter): Promise<StageConfig[]> {
  printLine(
    "Now its stages, in order. Each reads (input), works (compute), keeps a result (save) or sends (external).",
  );
  const stages: StageConfig[] = [];
  for (;;) {
    const question = `Name of stage ${stages.length + 1}${stages.length > 0 ? " (Enter if there is no more)" : ""}:`;
    const name = await askUntil(question, (text) => {
      if (stages.some((stage) => stageKey(stage.name) === stageKey(text))) throw new Error("That name is taken.");
      return !text && stages.length > 0 ? null : first.readStageName(text);
    });
    if (name === null) return stages;
    const kind = await askUntil("  Its kind (input, compute, save or external):", first.readKind);
    const run = await askUntil("  Its command:", first.readCommand);
    const check = isWriting({ name, kind })
      ? await ask("  A command that looks for its result: exit 0 if there, 3 if certainly not (Enter for none):")
      : "";
    stages.push({ name, kind, run, check: check || undefined });
  }
}

async function askRetry({ askUntil }: Prompter): Promise<first.FirstJob["retry"]> {
  printLine("Only input and compute stages are retried, within three caps for the whole run.");
  return {
    count: await askUntil("  Retries at most [0]:", (text) => first.readRetryCount(text || "0")),
    seconds: await askUntil("  Seconds at most [600]:", (text) => first.readRetrySeconds(text || "600")),
    costUsd: await askUntil("  US dollars at most [0]:", (text) => first.readCost(text || "0")),
  };
}
