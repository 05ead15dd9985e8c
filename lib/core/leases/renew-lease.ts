import { z } from "zod";
import { periodName } from "@/lib/base/fields";
import { findJob } from "@/lib/core/jobs/find-job";
import { loadPeriod } from "@/lib/core/periods/load-periods";
import { factsOf } from "@/lib/core/periods/period";
import { storeRecords } from "@/lib/core/records/store-records";
import { requireJobAccess, type Actor } from "@/lib/platform/access/actor";
import { write } from "@/lib/platform/database/database";
import type { RenewalAnswer } from "@/lib/protocol/leases";
import { recordSchema } from "@/lib/protocol/record-schema";
import { judgePeriod } from "@/lib/rules/decision/judge-period";
import { leaseLoss } from "@/lib/rules/decision/lease";

export const renewalInput = z.object({ record: recordSchema.extend({ period: periodName }) });

/** The record comes first, in the same transaction: it cancels any order that has not started, so a yes leaves no gap. */
export async function renewLease(
  actor: Actor,
  { record }: z.infer<typeof renewalInput>,
  now: Date,
): Promise<RenewalAnswer> {
  requireJobAccess(actor, record.job);
  return write(async (tx) => {
    await storeRecords(tx, [{ actor, records: [record] }], now);
    const facts = factsOf(await loadPeriod(await findJob(record.job), record.period));
    const cause = leaseLoss(facts, judgePeriod(facts, now.getTime()), record.runId);
    return { held: cause === null, cause, now: new Date().toISOString() };
  });
}
