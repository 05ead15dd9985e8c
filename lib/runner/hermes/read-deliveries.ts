import { createHash } from "node:crypto";
import { join } from "node:path";
import type { HermesAttempt } from "@/lib/protocol/hermes/sync-schema";
import { profilesBeside, type Profile } from "./find-profiles";
import type { ListedJob } from "./read-jobs";
import { hasEnded, type LedgerRow } from "./read-ledger";
import { readFields } from "./values";

/** jobs.json is written just before its run's end. */
const WRITING_MS = 2000;
const ENDS: unknown[] = ["settled", "failed", "cancelled", "ambiguous"];

/** jobs.json tells only of the last run, and of the last that sent anything. */
function placeLastDelivery(
  { lastRunAt, lastDeliveryError, lastDeliveryUnverified }: ListedJob,
  rows: LedgerRow[],
): void {
  const ended = rows.filter(({ attempt }) => hasEnded(attempt.status));
  const last = ended.findLastIndex(
    ({ claimed, finished }) =>
      lastRunAt === null || (claimed.at <= lastRunAt && lastRunAt <= (finished?.at ?? Infinity) + WRITING_MS),
  );
  const owner = ended[last]?.attempt;
  if (owner && (owner.deliveryOutcome ?? "failed") === "failed") owner.deliveryError = lastDeliveryError;
  const sender = ended.slice(0, last + 1).findLast(({ attempt }) => !attempt.deliveryOutcome?.startsWith("suppressed"));
  if (sender && lastDeliveryUnverified) sender.attempt.deliveryUnverified = true;
}

/** A delivery to a bot's chat is filed under a digest of where it is from and where it goes. */
function receiptStatus(from: string, { jobId, id }: HermesAttempt, to: string): unknown {
  const file = `${createHash("sha256")
    .update(JSON.stringify([from, jobId, id, to]))
    .digest("hex")}.json`;
  const receipt =
    readFields(join(to, "runtime/bot_live_delivery", file)) ?? readFields(join(from, "cron/bot_chat_pending", file));
  return receipt?.status;
}

/** The ledger says `queued` for ever. Only the receipts tell what became of the delivery. */
function followQueued(attempt: HermesAttempt, home: string, targets: Profile[]): void {
  const statuses = targets.flatMap((target) => receiptStatus(home, attempt, target.home) ?? []);
  if (statuses.length === 0 || !statuses.every((status) => ENDS.includes(status))) return;
  attempt.deliveryOutcome = statuses.every((status) => status === "settled") ? "delivered" : "failed";
}

/** Adds to one job's rows what Hermes keeps of their deliveries outside the ledger. */
export function readDeliveries(home: string, entry: ListedJob | undefined, rows: LedgerRow[]): void {
  if (entry) placeLastDelivery(entry, rows);
  const queued = rows.filter(({ attempt }) => attempt.deliveryOutcome === "queued");
  const targets = queued.length > 0 ? profilesBeside(home) : [];
  for (const { attempt } of queued) followQueued(attempt, home, targets);
}
