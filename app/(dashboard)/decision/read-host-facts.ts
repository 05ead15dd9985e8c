import { baseUrl } from "@/app/base-url";
import type { HostFacts } from "@/components/periods/decision-context";
import { configuredUrl } from "@/lib/base/public-url";
import { readPingAddresses } from "@/lib/connectors/healthchecks/ping-addresses";
import { findJob } from "@/lib/core/jobs/load-jobs";
import { heldByOtherPeriod } from "@/lib/core/leases/other-runs";
import { hasRunner } from "@/lib/core/orders/has-runner";
import { currentPeriod } from "@/lib/core/periods/change-period";
import { readOutput } from "@/lib/core/probes/fetched-output";
import { hasRole } from "@/lib/platform/access/actor";
import type { Person } from "@/lib/protocol/access";
import type { DecisionView } from "@/lib/protocol/periods";
import { isSafeToRunAgain } from "@/lib/rules/decision/stages";
import { isStopped } from "@/lib/rules/decision/types";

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
