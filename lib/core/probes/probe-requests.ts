import { z } from "zod";
import { mustGet } from "@/lib/base/collections";
import { digest } from "@/lib/base/digest";
import { Problem } from "@/lib/base/errors";
import { periodKey, type PeriodKey } from "@/lib/base/fields";
import { agentOnline } from "@/lib/core/jobs/job";
import { jobsById } from "@/lib/core/jobs/load-jobs";
import { FIRST_QUIET_RANK } from "@/lib/core/periods/cache-columns";
import { changePeriod, requireStopped } from "@/lib/core/periods/change-period";
import { findItems } from "@/lib/core/periods/find-items";
import { loadPeriods } from "@/lib/core/periods/load-periods";
import { addAuditEntry, changeRow, factsOf, type Period } from "@/lib/core/periods/period";
import { probeReports, probeView } from "@/lib/core/periods/probe-reports";
import { decisionError } from "@/lib/i18n/en/decision-errors";
import { requireAssistant, requireRole } from "@/lib/platform/access/actor";
import { countAttempt, limitOf } from "@/lib/platform/access/attempt-counts";
import { placesFor, query } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import { MOST_ITEMS_LOOKED_UP } from "@/lib/protocol/items";
import type { ProbeRequest } from "@/lib/protocol/probes";
import { isAsked } from "@/lib/rules/decision/items";
import { skipsDone } from "@/lib/rules/decision/judge-items";
import { judgePeriod } from "@/lib/rules/decision/judge-period";
import { isStopped } from "@/lib/rules/decision/types";
import { isOutputWanted, runWithOutput } from "./fetched-output";

const MOST_AT_ONCE = 10;

export const probeRequestInput = periodKey.extend({ output: z.boolean().optional() });

async function requestFor(period: Period, job: string, agent: string, now: Date): Promise<ProbeRequest | []> {
  const { id, name, version, probeRound: round, dueAt } = period.row;
  const facts = factsOf(period);
  const { verdict, runs, deciding, items } = judgePeriod(facts, now.getTime());
  if (!isStopped(verdict.state)) return [];
  const asked = await findItems(period, {
    stages: items.filter(skipsDone),
    matches: isAsked,
    limit: MOST_ITEMS_LOOKED_UP,
  });
  return {
    id: digest(JSON.stringify([id, version, round])).slice(0, 22),
    job,
    period: name,
    version,
    round,
    state: verdict.state,
    dueAt: dueAt?.toISOString() ?? null,
    stages: facts.job.stages,
    outputOf: (await isOutputWanted(period.row, agent)) ? runWithOutput({ runs, deciding }) : undefined,
    items: asked.map(([{ key }, { stage }]) => ({ stage, id: key })),
    runs: runs
      .filter((run) => run.status !== "refused")
      .map(({ runId, status, host, finished, input, artifact }) => ({
        runId,
        status,
        host,
        finished,
        input,
        artifact,
      })),
  };
}

/** The stops that this agent has not looked at as they now are: first those that a person asked about, then the newest. */
export async function probeRequests(
  { agent, served, busy }: { agent: string; served: Map<number, string>; busy: string[] },
  now: Date,
): Promise<ProbeRequest[]> {
  const jobIds = [...served.keys()];
  const open = await query<{ id: string; jobId: number }>(
    `SELECT p."id", p."jobId" FROM "Period" p
     WHERE p."rank" < ${FIRST_QUIET_RANK} AND p."jobId" IN (${placesFor(jobIds)}) AND p."spanCount" IS NULL AND NOT EXISTS (
       SELECT 1 FROM "Probe" r WHERE r."periodId" = p."id" AND r."version" = p."version" AND r."round" = p."probeRound" AND r."agent" = ?
     ) ORDER BY p."probeRound" > 0 DESC, p."since" DESC LIMIT ${MOST_AT_ONCE + busy.length}`,
    ...jobIds,
    agent,
  );
  if (open.length === 0) return [];
  const owners = await jobsById(open.map(({ jobId }) => jobId));
  const periods = await loadPeriods(
    owners.values(),
    open.map(({ id }) => id),
  );
  const stops = open.flatMap(({ id }) => periods.get(id) ?? []);
  const requests = (
    await Promise.all(stops.map((period) => requestFor(period, mustGet(served, period.job.id), agent, now)))
  ).flat();
  return requests.filter(({ id }) => !busy.includes(id)).slice(0, MOST_AT_ONCE);
}

/** "Check again", or with `output`, "Show the output". */
export async function requestProbes(actor: Actor, input: z.infer<typeof probeRequestInput>, now: Date): Promise<void> {
  requireRole(actor, "responder");
  await changePeriod(input, now, ({ period, decision }) => {
    requireStopped(decision);
    const probeRound = period.row.probeRound + 1;
    if (!input.output) {
      changeRow(period, { probeRound });
      return addAuditEntry(period, { actor, action: "probe.requested", at: now });
    }
    const runId = runWithOutput(decision);
    if (!runId) throw new Problem("conflict", decisionError("noOutput"));
    changeRow(period, { probeRound, outputRound: probeRound });
    addAuditEntry(period, { actor, action: "probe.output_requested", at: now, detail: { runId } });
  });
}

/** In a quarter of an hour. Each inspection runs the job's own commands against its destinations. */
export const MOST_INSPECTIONS = { ofAStop: 3, byAToken: 30 };

/** An assistant's "Check again". It asks for no output, and adds nothing while a request is still open. */
export async function askForInspection(
  actor: Actor,
  key: PeriodKey,
  now: Date,
): Promise<"requested" | "already_requested" | "no_agent"> {
  requireAssistant(actor, key.job);
  return changePeriod(key, now, async ({ period, decision }) => {
    requireStopped(decision);
    const { job, row } = period;
    if (!agentOnline(job, now)) return "no_agent";
    if (probeView(period, (await probeReports([row]))(row), now).waiting) return "already_requested";
    const { ofAStop, byAToken } = MOST_INSPECTIONS;
    await countAttempt([limitOf(ofAStop, "inspection of", row.id), limitOf(byAToken, "inspection by", actor.id)], now);
    changeRow(period, { probeRound: row.probeRound + 1 });
    addAuditEntry(period, { actor, action: "probe.requested", at: now });
    return "requested";
  });
}
