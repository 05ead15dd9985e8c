import type { PeriodKey } from "@/lib/base/fields";
import { jobView } from "@/lib/core/jobs/job";
import { forReader } from "@/lib/core/jobs/job-data";
import { sourceOfJob } from "@/lib/core/sources/read-sources";
import { requireReader } from "@/lib/platform/access/actor";
import type { Actor } from "@/lib/protocol/access";
import type { DecisionPage } from "@/lib/protocol/periods";
import { currentDecision, decisionView, runViewer } from "./read-decision";
import { runsOnPage } from "./runs-on-page";

export type StopEvidence = Pick<DecisionPage, "decision" | "otherRuns" | "job" | "source">;

/** The part of the decision page that is about the stop itself, for a reader that may not see people or the history. */
export async function readStopEvidence(actor: Actor, key: PeriodKey, now: Date): Promise<StopEvidence> {
  requireReader(actor, key.job);
  const decided = await currentDecision(key, now);
  const { period, facts, decision } = decided;
  const { shown, otherRuns } = runsOnPage(facts, decision);
  const runIds = shown.map(({ runId }) => runId);
  return forReader(actor, {
    decision: await decisionView(decided, shown.map(runViewer(decided)), now),
    otherRuns,
    job: jobView(period.job, actor, now),
    source: await sourceOfJob(period.job, runIds, now),
  });
}
