import { responders } from "@/lib/platform/access/users";
import type { ApprovalRequest } from "@/lib/protocol/handoffs";
import { actsOf, type ActOf } from "@/lib/rules/decision/acts";
import { hasAnswered } from "@/lib/rules/decision/blockers";
import type { GateFacts } from "@/lib/rules/decision/types";

/** A lead's No stands until the period changes, another lead approves, or someone asks anew by answering an item. */
export function standingDecline({ acts, version }: Pick<GateFacts, "acts" | "version">): ActOf<"decline"> | null {
  const last = actsOf(acts, "answer", "repeat", "approval", "decline").at(-1);
  return last?.kind === "decline" && last.version === version ? last : null;
}

/** Null for a job that needs no approval. */
export async function approvalRequestOf(facts: GateFacts): Promise<ApprovalRequest | null> {
  if (!facts.job.needsApproval) return null;
  const leads = (await responders()).filter(({ role }) => role !== "responder");
  const decline = standingDecline(facts);
  return {
    approverIds: leads.map(({ id }) => id).filter((id) => !hasAnswered(facts, id)),
    declined: decline && { by: decline.by, at: new Date(decline.at).toISOString(), reason: decline.reason },
  };
}
