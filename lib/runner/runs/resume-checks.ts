import { existsSync } from "node:fs";
import type { KnownRun } from "@/lib/protocol/leases";
import type { OrderView } from "@/lib/protocol/orders";
import {
  isAmong,
  isWriting,
  mustNotRepeat,
  repeatedFromTop,
  stageIndex,
  stageKey,
  type Stage,
} from "@/lib/rules/decision/stages";
import type { Host } from "@/lib/runner/config/host";
import type { HostJob } from "@/lib/runner/config/load-config";
import { describeStages } from "@/lib/runner/config/send-definition";
import { runCheck } from "@/lib/runner/probes/run-check";
import { Declined } from "@/lib/runner/state/declined";
import { hasWorked, readPeriodJournals } from "@/lib/runner/state/journal";
import { periodFolder } from "@/lib/runner/state/period-folder";
import { requireNoLiveStage } from "@/lib/runner/state/process-markers";
import { listIfThere } from "@/lib/runner/system/files";

/** The server counts a stage that no person has confirmed as a save, so the host's may be of a milder kind. */
function matchesStage(ours: Stage | undefined, theirs: Stage): boolean {
  const sameKind = ours?.kind === theirs.kind || (theirs.kind === "save" && !!ours && !isWriting(ours));
  return !!ours && stageKey(ours.name) === stageKey(theirs.name) && sameKind;
}

/**
 * The position at which this host begins the order. Its stages have to be those of the order, or those that a person has
 * given the job since, so long as the reused ones are unchanged. Any stages will do for a period that has never run.
 */
export function firstStageOf({ stages }: HostJob, order: OrderView, jobStages: Stage[], runs: KnownRun[]): number {
  const beginsWith = (list: Stage[]): boolean => list.every((stage, index) => matchesStage(stages[index], stage));
  const isAll = (list: Stage[]): boolean => list.length === stages.length && beginsWith(list);
  const first = stageIndex(order.stages, order.fromStage);
  if (first === 0 && runs.every(({ status }) => status === "refused")) return 0;
  const isSince = isAll(jobStages) && beginsWith(order.stages.slice(0, first)) && first < stages.length;
  // Under another name, a stage would not find its items, and would send them all again.
  const keepsItems = order.continuedStages.every((name) =>
    stages.some((stage) => isWriting(stage) && stageKey(stage.name) === stageKey(name)),
  );
  if (first >= 0 && keepsItems && (isAll(order.stages) || isSince)) return first;
  throw new Declined(
    { code: "stages_differ" },
    `The resume request is for ${describeStages(order.stages)}, but this host has ${describeStages(stages)}.`,
  );
}

/** Throws if the resume would lack what its reused stages left for it, or the folder in which it is to run. */
export function requireFolders(job: HostJob, order: OrderView, firstStage: number, runs: KnownRun[]): void {
  if (job.wrapped && !existsSync(job.directory)) {
    throw new Declined({ code: "folder_gone" }, "The folder in which the command was started is gone. Put it back.");
  }
  const reused = job.wrapped?.skips === false ? undefined : job.stages[firstStage - 1];
  const { work } = periodFolder(job, order.period);
  const journals = readPeriodJournals(job, order.period);
  const isGone =
    runs.some((run) => run.usedWorkFolder) || journals.some(({ removed }) => removed?.[3])
      ? listIfThere(work).length === 0
      : !existsSync(work) && journals.some((journal) => hasWorked(journal) && !journal.removed);
  if (!reused || !isGone) return;
  throw new Declined(
    { code: "work_folder_gone", subject: reused.name },
    `The resume reuses "${reused.name}", but the period's work folder is not on this host any more. Put it back, or ` +
      "resume on the host that has it. Otherwise do the rest by hand, and close the period.",
  );
}

/** The person's answers may be hours old. This throws if the host now sees that the resume would write twice. */
export async function requireNothingRepeated(
  host: Host,
  job: HostJob,
  order: OrderView,
  firstStage: number,
): Promise<void> {
  // First, or a stage could write after its destination was looked at.
  await requireNoLiveStage(periodFolder(job, order.period));

  const passedAgain = job.wrapped?.skips === false && repeatedFromTop(order);
  if (passedAgain) {
    throw new Declined(
      { code: "cannot_skip", subject: passedAgain.name },
      `The command can only start from its beginning, so it would do "${passedAgain.name}" again.`,
    );
  }

  const ahead = job.stages
    .slice(firstStage)
    .filter((stage) => !isAmong(order.continuedStages, stage))
    .filter((stage) => mustNotRepeat(order.stages[stageIndex(order.stages, stage.name)] ?? stage, order));
  const findings = await Promise.all(ahead.map((stage) => runCheck(host, job, order.period, stage.name)));
  const found = findings.find(({ result }) => result === "found");
  if (!found) return;
  const detail = found.detail ? ` (${found.detail})` : "";
  throw new Declined(
    { code: "result_found", subject: found.stage },
    `The inspection command of "${found.stage}" now finds its result${detail}, which the resume would write again.`,
  );
}
