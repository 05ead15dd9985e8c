import { Problem } from "@/lib/base/errors";
import { jobKey } from "@/lib/base/fields";
import type { Statement } from "@/lib/base/statement";
import { accessError } from "@/lib/i18n/en/access-errors";
import { ROLES, type Actor, type Assistant, type JobActor, type Person, type Role } from "@/lib/protocol/access";

export const SYSTEM: Actor = { kind: "system", id: "system", name: "Resumegate" };

/** What limits count by: each token is a caller of its own, and so are a person's sessions together. */
export function callerOf(actor: Actor): string {
  return (actor.kind === "person" && actor.tokenId) || actor.id;
}

export function hasRole(actor: Actor, role: Role): boolean {
  return actor.kind === "person" && ROLES.indexOf(actor.role) >= ROLES.indexOf(role);
}

const roleName = (role: Role): Statement => ({ code: `common.role.${role}`, text: role });

export function requireRole(actor: Actor, role: Role): asserts actor is Person {
  if (hasRole(actor, role)) return;
  if (actor.kind === "assistant") throw new Problem("forbidden", accessError("notForAssistants"));
  const needed = roleName(role);
  throw new Problem(
    "forbidden",
    actor.kind === "person"
      ? accessError("needsRole", { needed, own: roleName(actor.role) })
      : accessError("needsPerson", { needed, kind: actor.kind }),
  );
}

export function isForJob({ jobs }: JobActor | Assistant, job: string): boolean {
  return !jobs || jobs.includes(jobKey(job));
}

function requireListed(actor: JobActor | Assistant, job: string): void {
  if (!isForJob(actor, job)) throw new Problem("forbidden", accessError("tokenNotForJob", { job }));
}

/** For what a job's host may do: a job token within its list, or a person with at least `role`. */
export function requireJobAccess(actor: Actor, job: string, role: Role = "responder"): void {
  if (actor.kind !== "job") return requireRole(actor, role);
  requireListed(actor, job);
}

/** For reading periods: any person, or an assistant within its list. */
export function requireReader(actor: Actor, job?: string): void {
  if (actor.kind !== "assistant") requireRole(actor, "viewer");
  else if (job !== undefined) requireListed(actor, job);
}

/** No other credential will do: an AI assistant that held a person's token could answer with it. */
export function requireAssistant(actor: Actor, job?: string): asserts actor is Assistant {
  if (actor.kind !== "assistant") throw new Problem("forbidden", accessError("onlyAssistants"));
  requireReader(actor, job);
}
