import { hostname } from "node:os";
import { joinPhrases, type Phrase } from "@/lib/base/statement";
import { DRILLS, type DrillInput } from "@/lib/protocol/drills";
import { jobPath } from "@/lib/protocol/links";
import { isWriting, type Stage } from "@/lib/rules/decision/stages";
import type { HostJob } from "@/lib/runner/config/load-config";
import type { ServerClient } from "@/lib/runner/server/server-client";
import { StatedError, causeOf, phraseOf } from "@/lib/runner/system/cause-of";
import type { DrillContext } from "./drill-host";
import { drillSays } from "./drill-says";
import {
  drillBrokenDestination,
  drillDoubleStart,
  refusesDuplicates,
  drillMissingInput,
  cannotTell,
  passed,
  skipped,
  type Verdict,
} from "./scenarios";
import type { Counts } from "./test-destination";
import { requireDrill, describeCounts, inTrial, type InTrial, type Trial } from "./trial";

export type DrillResult = DrillInput["results"][number];

export interface DrillReport extends DrillInput {
  /** What the double start without the lease left, or why that is not known. */
  withoutLease: string;
}

/** Throws if the job cannot be drilled, and if it is interrupted. */
export async function runDrills(
  around: DrillContext,
  hostJob: HostJob,
  onResult: (result: DrillResult) => void = () => undefined,
): Promise<DrillReport> {
  const job = requireDrill(hostJob, around.env);
  const requireGoingOn = (): void => {
    if (around.signal.aborted) throw new Error(`The drill was stopped (${around.signal.reason}). It has no result.`);
  };
  const trial: InTrial = (act) => inTrial(around, job, act);
  let failure: Phrase = "";
  const oneRun = await trial(rehearse).catch((error: unknown) => void (failure = phraseOf(error)));

  const results: DrillResult[] = [];
  for (const drill of DRILLS) {
    const verdict = !oneRun
      ? cannotTell(drillSays("rehearsalFailed", { why: failure }))
      : await runDrill(drill, job.stages, trial, oneRun).catch((error: unknown) => cannotTell(phraseOf(error)));
    requireGoingOn();
    results.push({ drill, ...verdict });
    onResult({ drill, ...verdict });
  }

  const unguarded =
    !oneRun || !job.stages.some(isWriting)
      ? "It was not tried."
      : await refusesDuplicates(trial, oneRun).catch(causeOf);
  requireGoingOn();
  const isKnown = typeof unguarded !== "string";
  return {
    host: hostname(),
    results,
    destinationRefusesDuplicates: isKnown ? unguarded.refuses : null,
    withoutLease: isKnown ? `Two starts left ${describeCounts(unguarded.counts).text}.` : unguarded,
  };
}

export async function sendDrillReport(server: ServerClient, job: string, report: DrillReport): Promise<void> {
  const { host, results, destinationRefusesDuplicates } = report;
  await server.callOnce("POST", `${jobPath(job)}/drills`, { body: { host, results, destinationRefusesDuplicates } });
}

/** A run with nothing broken shows what one run leaves. Without it, a job that never works would pass by writing nothing. */
async function rehearse({ host, destination }: Trial): Promise<Counts> {
  const { stop } = await host.start();
  if (stop) throw new StatedError(drillSays("stoppedUnbroken", { why: stop }));
  const counts = await destination.count();
  const empty = Object.keys(counts).find((stage) => !counts[stage]);
  if (empty) throw new StatedError(drillSays("nothingArrived", { stage: empty }));
  return counts;
}

async function runDrill(
  drill: DrillResult["drill"],
  stages: Stage[],
  trial: InTrial,
  oneRun: Counts,
): Promise<Verdict> {
  if (drill === "double_start") {
    return stages.some(isWriting) ? drillDoubleStart(trial, oneRun) : skipped(drillSays("noWritingStage"));
  }
  const kind = ({ input_missing: "input", destination_unwritable: "save", notify_fails: "external" } as const)[drill];
  const concerned = stages.filter((stage) => stage.kind === kind);
  if (concerned.length === 0) return skipped(drillSays("noSuchStage", { kind }));
  if (drill === "input_missing") return trial(drillMissingInput);

  const verdicts: Verdict[] = [];
  for (const { name } of concerned) verdicts.push(await trial((each) => drillBrokenDestination(each, name, oneRun)));
  const first = (outcome: Verdict["outcome"]): Verdict | undefined => verdicts.find((each) => each.outcome === outcome);
  return (
    first("failed") ??
    first("cannot_tell") ??
    passed(joinPhrases(verdicts.map(({ detail, detailStatement }) => detailStatement ?? detail)))
  );
}
