import { setImmediate } from "node:timers/promises";
import { type Actor, requireJobAccess } from "@/lib/access/actor";
import { write } from "@/lib/db/database";
import type { RunRecord } from "./record-schema";
import { type Receipt, type Submission, storeRecords } from "./store-records";

interface Waiting extends Submission {
  resolve(receipt: Receipt): void;
  reject(error: unknown): void;
}

/** Bounds how long one commit holds up the pages and the other writers. */
const RECORDS_PER_COMMIT = 500;

const waiting: Waiting[] = [];
let draining = false;

async function commit(group: Waiting[]): Promise<void> {
  try {
    const receipts = await write((tx) => storeRecords(tx, group, new Date()));
    receipts.forEach((receipt, at) => group[at]?.resolve(receipt));
  } catch (error) {
    // One sender's trouble must not fail those who happened to share its commit.
    if (group.length === 1) group[0]?.reject(error);
    else for (const submission of group) await commit([submission]);
  }
}

async function drain(): Promise<void> {
  draining = true;
  while (waiting.length > 0) {
    // Lets the requests that have already reached the socket join in.
    await setImmediate();
    let count = 0;
    const overflow = waiting.findIndex(({ records }, at) => (count += records.length) > RECORDS_PER_COMMIT && at > 0);
    await commit(waiting.splice(0, overflow < 0 ? waiting.length : overflow));
  }
  draining = false;
}

/** Resolves once the records are on disk. Requests that arrive together share a commit, and so share its sync. */
export function receiveRecords(actor: Actor, records: RunRecord[]): Promise<Receipt> {
  for (const { job } of records) requireJobAccess(actor, job);
  return new Promise((resolve, reject) => {
    waiting.push({ actor, records, resolve, reject });
    if (!draining) void drain();
  });
}
