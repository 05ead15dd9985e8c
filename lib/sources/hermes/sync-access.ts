import { type Actor, requireRole } from "@/lib/access/actor";
import { Problem } from "@/lib/errors";

/** A sync makes jobs whose names nobody knows beforehand, so a token that lists its jobs cannot do it. */
export function requireSyncAccess(actor: Actor): void {
  if (actor.kind !== "job") return requireRole(actor, "responder");
  if (actor.jobs) throw new Problem("forbidden", "A sync of Hermes needs a job token that is for every job.");
}
