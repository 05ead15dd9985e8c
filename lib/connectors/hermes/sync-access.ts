import { Problem } from "@/lib/base/errors";
import { requireRole, type Actor } from "@/lib/platform/access/actor";

/** A sync makes jobs whose names nobody knows beforehand, so a token that lists its jobs cannot do it. */
export function requireSyncAccess(actor: Actor): void {
  if (actor.kind !== "job") return requireRole(actor, "responder");
  if (actor.jobs) throw new Problem("forbidden", "A sync of Hermes needs a job token that is for every job.");
}
