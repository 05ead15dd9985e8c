import { z } from "zod";
import { type Actor, requireJobAccess } from "@/lib/access/actor";
import { write } from "@/lib/db/database";
import { judgePeriod } from "@/lib/decision/judge-period";
import { leaseLoss } from "@/lib/decision/lease";
import { periodName } from "@/lib/fields";
import { findJob } from "@/lib/jobs/find-job";
import { loadPeriod } from "@/lib/periods/load-periods";
import { factsOf } from "@/lib/periods/period";
import { recordSchema } from "@/lib/records/record-schema";
import { storeRecords } from "@/lib/records/store-records";
import type { RenewalAnswer } from "./views";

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
