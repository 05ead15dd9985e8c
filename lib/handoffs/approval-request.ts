import { responders } from "@/lib/access/users";
import { hasAnswered } from "@/lib/decision/blockers";
import type { GateFacts } from "@/lib/decision/types";
import type { ApprovalRequest } from "./views";

/** Null for a job that needs no approval. */
export async function approvalRequestOf(facts: GateFacts): Promise<ApprovalRequest | null> {
  if (!facts.job.needsApproval) return null;
  const leads = (await responders()).filter(({ role }) => role !== "responder");
  return { approverExists: leads.some(({ id }) => !hasAnswered(facts, id)) };
}
