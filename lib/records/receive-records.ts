import { type Actor, callerOf, requireJobAccess } from "@/lib/access/actor";
import { write } from "@/lib/db/database";
import { sharedCommits } from "@/lib/db/shared-commits";
import type { RunRecord } from "./record-schema";
import { type Receipt, type Submission, storeRecords } from "./store-records";

const submit = sharedCommits<Submission, Receipt>(
  (group) => write((tx) => storeRecords(tx, group, new Date())),
  ({ actor }) => callerOf(actor),
  ({ records }) => records.length,
);

/** Resolves once the records are on disk. */
export function receiveRecords(actor: Actor, records: RunRecord[]): Promise<Receipt> {
  for (const { job } of records) requireJobAccess(actor, job);
  return submit({ actor, records });
}
