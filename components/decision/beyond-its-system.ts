import type { Gate } from "@/lib/rules/decision/types";

/** The job's own system cannot do what is left, so the way out is by hand. */
export function beyondItsSystem({ action, blockers }: Gate): boolean {
  return action === "locked" && blockers.some(({ code }) => code === "only_whole_job" || code === "only_failed_stage");
}
