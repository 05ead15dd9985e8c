import { z } from "zod";
import { type Actor, requireJobAccess } from "@/lib/access/actor";
import { mustGet } from "@/lib/collections";
import { write } from "@/lib/db/database";
import type { Tx } from "@/lib/db/driver";
import { leaseLoss, leaseRefusal } from "@/lib/decision/lease";
import type { RefusalCause } from "@/lib/decision/report";
import { identifier, instant, jobKey, jobName, label, periodName } from "@/lib/fields";
import { type Job, jobView } from "@/lib/jobs/job";
import { lockOrCreateJobs } from "@/lib/jobs/lock-jobs";
import { loadPeriods } from "@/lib/periods/load-periods";
import { factsOf, newPeriod, periodId } from "@/lib/periods/period";
import { rejudge } from "@/lib/periods/rejudge";
import { placeRecords } from "@/lib/records/place-records";
import { storeRecords } from "@/lib/records/store-records";
import { heldByOtherPeriod } from "./other-periods";
import type { LeaseAnswer } from "./views";

export const leaseInput = z.object({
  job: jobName,
  period: periodName.optional(),
  runId: identifier,
  host: label(255).optional(),
  startedAt: instant.optional(),
});

const MESSAGES: Record<RefusalCause, (period: string) => string> = {
  running: (period) => `${period} is running already.`,
  done: (period) => `${period} is done already.`,
  closed: (period) => `${period} has been closed.`,
  resuming: (period) => `A resume of ${period} has been ordered.`,
  may_have_written: (period) => `An earlier run of ${period} may have written, so a person has to decide.`,
  other_period_running: (period) => `The job is still running for ${period}.`,
  earlier_effect_unknown: (period) =>
    `An operation for ${period} may or may not have happened, and the notepad depends on it.`,
};

async function obstacle(
  tx: Tx,
  job: Job,
  name: string,
  runId: string,
  now: Date,
): Promise<{ cause: RefusalCause; period: string } | null> {
  const [period = newPeriod(job, name, now)] = (await loadPeriods([job], [periodId(job, name)])).values();
  const judgement = rejudge(period, now);
  const facts = factsOf(period);
  // The runner did not get our answer and asks again.
  const own = judgement.counted.find((run) => run.runId === runId);
  if (own?.verdict.state === "running" && own.lastStage === null && !leaseLoss(facts, judgement, runId)) return null;

  const cause = leaseRefusal(facts, judgement);
  return cause ? { cause, period: name } : heldByOtherPeriod(tx, period, now);
}

/** Decides and records under one lock, so that of any number of starts one finds the period free. */
export async function takeLease(actor: Actor, input: z.infer<typeof leaseInput>, now: Date): Promise<LeaseAnswer> {
  requireJobAccess(actor, input.job);
  return write(async (tx) => {
    const job = mustGet((await lockOrCreateJobs(tx, [input.job], now)).jobs, jobKey(input.job));
    const [{ period } = { period: input.runId }] = await placeRecords(tx, [{ job, record: input }], now);
    const found = await obstacle(tx, job, period, input.runId, now);
    const refusal = found && { ...found, message: MESSAGES[found.cause](found.period) };
    const record = { ...input, period, status: refusal ? "refused" : "running", reason: refusal?.message } as const;
    await storeRecords(tx, [{ actor, records: [record] }], now);
    return { granted: !refusal, period, refusal, job: jobView(job, actor, now), now: new Date().toISOString() };
  });
}
