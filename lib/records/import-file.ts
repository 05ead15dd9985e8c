import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import { type Actor, requireRole } from "@/lib/access/actor";
import { audit } from "@/lib/audit/audit";
import { chunks } from "@/lib/collections";
import { read, write } from "@/lib/db/database";
import { digest } from "@/lib/digest";
import { jobKey } from "@/lib/fields";
import { jobFromRow, timeZoneOf } from "@/lib/jobs/job";
import { lockOrCreateJobs } from "@/lib/jobs/lock-jobs";
import { isTimeZone } from "@/lib/schedule/check-schedule";
import { readSheet } from "@/lib/sources/sheet/read-sheet";
import type { RunRecord } from "./record-schema";
import { type Receipt, storeRecords, warn } from "./store-records";

export const importQuery = z.object({
  timeZone: z.string().refine(isTimeZone, "Give an IANA time zone, such as Asia/Tokyo.").optional(),
  dryRun: z.stringbool().default(false),
});

const RECORDS_PER_STEP = 500;

/** Rolls the transaction back, and carries out what it would have done. */
class Rehearsed extends Error {
  constructor(readonly receipt: Receipt) {
    super("A dry run stores nothing.");
  }
}

async function jobZones(): Promise<Map<string, string | null>> {
  const jobs = await read().job.findMany({ where: { watched: true } });
  return new Map(jobs.map((row) => [row.key, timeZoneOf(jobFromRow(row))]));
}

/** All of the file or none of it. A dry run goes through the same steps, so its counts and warnings are the real ones. */
export async function importFile(
  actor: Actor,
  bytes: Buffer,
  { timeZone, dryRun }: z.infer<typeof importQuery>,
  now: Date,
): Promise<Receipt & { records?: RunRecord[] }> {
  requireRole(actor, "responder");
  const zones = timeZone ? null : await jobZones();
  const { records, warnings } = await readSheet(bytes, {
    timeZone,
    zoneOfJob: (job) => zones?.get(jobKey(job)) ?? undefined,
  });

  try {
    return await write(async (tx) => {
      const total: Receipt = { accepted: 0, duplicates: 0, warnings };
      // All at once and first, so that the steps cannot take locks in an order that deadlocks.
      await lockOrCreateJobs(
        tx,
        records.map((record) => record.job),
        now,
      );
      for (const step of chunks(records, RECORDS_PER_STEP)) {
        for (const receipt of await storeRecords(tx, [{ actor, records: step, imported: true }], now)) {
          total.accepted += receipt.accepted;
          total.duplicates += receipt.duplicates;
          warn(total, receipt.warnings);
        }
        // SQLite's calls do not yield, so without this no page would be served until the import ends.
        await setImmediate();
      }
      if (dryRun) throw new Rehearsed(total);
      const detail = { accepted: total.accepted, duplicates: total.duplicates, digest: digest(bytes) };
      await audit(tx, { actor, action: "file.imported", at: now, detail });
      return total;
    });
  } catch (error) {
    if (error instanceof Rehearsed) return { ...error.receipt, records };
    throw error;
  }
}
