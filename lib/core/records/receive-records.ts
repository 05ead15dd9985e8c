import { callerOf, requireJobAccess, type Actor } from "@/lib/platform/access/actor";
import { write } from "@/lib/platform/database/database";
import { sharedCommits } from "@/lib/platform/database/shared-commits";
import type { RunRecord } from "@/lib/protocol/record-schema";
import { storeRecords, type Receipt, type Submission } from "./store-records";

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
