import { baseUrl } from "@/app/base-url";
import type { HostFacts } from "@/components/decision/decision-context";
import { type Person, hasRole } from "@/lib/access/actor";
import { isSafeToRunAgain } from "@/lib/decision/safe-to-run-again";
import { isStopped } from "@/lib/decision/types";
import { findJob } from "@/lib/jobs/find-job";
import { heldByOtherPeriod } from "@/lib/leases/other-periods";
import { currentPeriod } from "@/lib/periods/read-decision";
import type { DecisionView } from "@/lib/periods/views";
import { readOutput } from "@/lib/probes/fetched-output";
import { configuredUrl } from "@/lib/public-url";
import { hasRunner } from "@/lib/resumes/has-runner";
import { readPingAddresses } from "@/lib/sources/healthchecks/ping-addresses";

export async function readHostFacts(person: Person, decision: DecisionView, now: Date): Promise<HostFacts> {
  const job = await findJob(decision.job);
  const canAct = hasRole(person, "responder");
  const orderWaits = decision.reason === "issued";
  const pings = canAct && orderWaits ? await readPingAddresses(person, decision.job, await baseUrl()) : null;
  const held = orderWaits ? await heldByOtherPeriod(await currentPeriod(decision, now), "resume", now) : null;
  return {
    hasRunner: await hasRunner(job),
    safeToRunAgain: isSafeToRunAgain(job.definition),
    output: canAct && isStopped(decision.state) ? await readOutput(person, decision, now) : null,
    pingAddress: pings?.byUuid ?? pings?.bySlug ?? null,
    publicUrl: configuredUrl(),
    heldByPeriod: held?.cause === "other_period_running" ? held.period : null,
  };
}
