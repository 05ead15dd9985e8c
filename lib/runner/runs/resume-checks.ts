import { existsSync } from "node:fs";
import type { KnownRun } from "@/lib/protocol/leases";
import type { OrderView } from "@/lib/protocol/orders";
import { needsOf, stageNamed } from "@/lib/rules/decision/stage-graph";
import {
  isAmong,
  isWriting,
  mustNotRepeat,
  names,
  repeatedFromTop,
  stageKey,
  type Stage,
} from "@/lib/rules/decision/stages";
import type { Host } from "@/lib/runner/config/host";
import type { HostJob } from "@/lib/runner/config/load-config";
import { describeStages, sameNeeds } from "@/lib/runner/config/stage-lists";
import { checkEach, runCheck } from "@/lib/runner/probes/run-check";
import { Declined } from "@/lib/runner/state/declined";
import { hasWorked, readPeriodJournals } from "@/lib/runner/state/journal";
import { periodFolder } from "@/lib/runner/state/period-folder";
import { requireNoLiveStage } from "@/lib/runner/state/process-markers";
import { listIfThere } from "@/lib/runner/system/files";

/** The server counts a stage that no person has confirmed as a save, so the host's may be of a milder kind. */
function matchesKind(ours: Stage | undefined, theirs: Stage): boolean {
  return !!ours && (ours.kind === theirs.kind || (theirs.kind === "save" && !isWriting(ours)));
}

/**
 * The stages of this host that the order reuses. The host's graph has to be that of the order, or the one that a person has
 * given the job since, so long as the reused stages are unchanged. Any stages will do for a period that has never run.
 */
export function reusedStages({ stages }: HostJob, order: OrderView, jobStages: Stage[], runs: KnownRun[]): string[] {
  const has = (list: Stage[], part: Stage[]): boolean =>
    part.every((stage) => matchesKind(stageNamed(stages, stage.name), stage) && sameNeeds(stages, list, stage.name));
  const isAll = (list: Stage[]): boolean => list.length === stages.length && has(list, list);
  const reused = order.stages.filter((stage) => !isAmong(order.run, stage));
  if (reused.length === 0 && runs.every(({ status }) => status === "refused")) return [];
  const isSince = isAll(jobStages) && has(order.stages, reused);
  // Under another name, a stage would not find its items, and would send them all again.
  const keepsItems = order.continuedStages.every((name) =>
    stages.some((stage) => isWriting(stage) && stageKey(stage.name) === stageKey(name)),
  );
  if (reused.length < stages.length && keepsItems && (isAll(order.stages) || isSince))
    return names(stages.filter(({ name }) => stageNamed(reused, name)));
  throw new Declined(
    { code: "stages_differ" },
    `The resume request is for ${describeStages(order.stages)}, but this host has ${describeStages(stages)}.`,
  );
}

/** Throws if the resume would lack what its reused stages left for it, or the folder in which it is to run. */
export function requireFolders(job: HostJob, order: OrderView, reused: string[], runs: KnownRun[]): void {
  if (job.wrapped && !existsSync(job.directory)) {
    throw new Declined({ code: "folder_gone" }, "The folder in which the command was started is gone. Put it back.");
  }
  const toRun = job.wrapped?.skips === false ? [] : names(job.stages).filter((name) => !reused.includes(name));
  const needed = toRun.flatMap((name) => needsOf(job.stages, name)).find((name) => reused.includes(name));
  const { work } = periodFolder(job, order.period);
  const journals = readPeriodJournals(job, order.period);
  const isGone =
    runs.some((run) => run.usedWorkFolder) || journals.some(({ removed }) => removed?.[3])
      ? listIfThere(work).length === 0
      : !existsSync(work) && journals.some((journal) => hasWorked(journal) && !journal.removed);
  if (!needed || !isGone) return;
  throw new Declined(
    { code: "work_folder_gone", subject: needed },
    `The resume reuses "${needed}", but the period's work folder is not on this host any more. Put it back, or ` +
      "resume on the host that has it. Otherwise do the rest by hand, and close the period.",
  );
}

/** The person's answers may be hours old. This throws if the host now sees that the resume would write twice. */
export async function requireNothingRepeated(
  host: Host,
  job: HostJob,
  order: OrderView,
  reused: string[],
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
    .filter((stage) => !reused.includes(stage.name) && !isAmong(order.continuedStages, stage))
    .filter((stage) => mustNotRepeat(stageNamed(order.stages, stage.name) ?? stage, order));
  const findings = await checkEach(ahead, ({ name }) => runCheck(host, job, order.period, name));
  const found = findings.find(({ result }) => result === "found");
  if (!found) return;
  const detail = found.detail ? ` (${found.detail})` : "";
  throw new Declined(
    { code: "result_found", subject: found.stage },
    `The inspection command of "${found.stage}" now finds its result${detail}, which the resume would write again.`,
  );
}
