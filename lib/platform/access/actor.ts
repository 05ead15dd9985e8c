import { Problem } from "@/lib/base/errors";
import { jobKey } from "@/lib/base/fields";
import { ROLES, type Actor, type Person, type Role } from "@/lib/protocol/access";

export const SYSTEM: Actor = { kind: "system", id: "system", name: "Resumegate" };

/** What limits count by: each token is a caller of its own, and so are a person's sessions together. */
export function callerOf(actor: Actor): string {
  return (actor.kind === "person" && actor.tokenId) || actor.id;
}

export function hasRole(actor: Actor, role: Role): boolean {
  return actor.kind === "person" && ROLES.indexOf(actor.role) >= ROLES.indexOf(role);
}

export function requireRole(actor: Actor, role: Role): asserts actor is Person {
  if (hasRole(actor, role)) return;
  const who = actor.kind === "person" ? `You are a ${actor.role}` : `A ${actor.kind} token is not a person`;
  throw new Problem("forbidden", `This needs the role ${role} or above. ${who}.`);
}

/** For what a job's host may do: a job token within its list, or a person with at least `role`. */
export function requireJobAccess(actor: Actor, job: string, role: Role = "responder"): void {
  if (actor.kind !== "job") return requireRole(actor, role);
  if (actor.jobs && !actor.jobs.includes(jobKey(job))) {
    throw new Problem("forbidden", `This token is not for the job "${job}".`);
  }
}
