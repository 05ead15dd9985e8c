import { isDeepStrictEqual } from "node:util";
import { sliceBySlice } from "@/lib/base/slices";
import { FIRST_QUIET_RANK } from "@/lib/core/periods/cache-columns";
import type { LockedPeriod } from "@/lib/core/periods/change-period";
import { itemSummaryOf } from "@/lib/core/periods/period";
import { hasRole } from "@/lib/platform/access/actor";
import { responders } from "@/lib/platform/access/users";
import { findRows, query } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { ApprovalRequest, HandoffsPage } from "@/lib/protocol/handoffs";
import { extentOf, type ResumeExtent } from "@/lib/protocol/resume-words";
import { actsOf, type ActOf } from "@/lib/rules/decision/acts";
import { hasAnswered } from "@/lib/rules/decision/blockers";
import { decide, type Decision } from "@/lib/rules/decision/decide";
import type { GateFacts } from "@/lib/rules/decision/types";
import { decideEach } from "./list-handoffs";
import { tellToApprove } from "./tell";

/** A lead's No stands until the period changes, another lead approves, or someone asks anew by answering an item. */
function standingDecline({ acts, version }: Pick<GateFacts, "acts" | "version">): ActOf<"decline"> | null {
  const last = actsOf(acts, "answer", "items", "repeat", "approval", "decline").at(-1);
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

/** The resume that waits for a lead's word now, if any. */
function resumeToApprove(facts: GateFacts, { gate }: Decision): ResumeExtent | null {
  const waits = gate.blockers.some(({ code }) => code === "needs_approval") && !standingDecline(facts);
  return waits && gate.readyFrom !== null ? extentOf({ stages: facts.job.stages, run: gate.readyRun }) : null;
}

/** Call it after adding acts. It tells the leads if those were the ones that left the resume waiting for them. */
export async function askForApproval(locked: LockedPeriod, now: Date): Promise<void> {
  if (!locked.facts.job.needsApproval) return;
  const { acts, row, unsaved } = locked.period;
  const facts = { ...locked.facts, acts, items: itemSummaryOf(row)?.tallies };
  const before = resumeToApprove(
    { ...facts, acts: acts.filter((act) => !unsaved.acts.includes(act)) },
    locked.decision,
  );
  const resume = resumeToApprove(facts, decide(facts, now.getTime()));
  if (resume && !isDeepStrictEqual(resume, before)) await tellToApprove(locked, resume, now);
}

/** What waits for a lead's word, and what a lead has said of the reader's own answers. Oldest first. */
export async function readApprovals(actor: Actor, now: Date): Promise<Pick<HandoffsPage, "approvals" | "rulings">> {
  const found: Pick<HandoffsPage, "approvals" | "rulings"> = { approvals: [], rulings: [] };
  const isLead = hasRole(actor, "lead");
  const ownAct = `AND EXISTS (SELECT 1 FROM "Act" a WHERE a."periodId" = p."id" AND a."byId" = ?)`;
  const stops = await query<{ id: string }>(
    // The text only narrows the search. The decision below has the last word.
    `SELECT p."id" FROM "Period" p WHERE p."rank" < ${FIRST_QUIET_RANK} AND p."handled" ${isLead ? "" : ownAct}
       AND (SELECT j."definition" LIKE '%"needsApproval":true%' FROM "Job" j WHERE j."id" = p."jobId")
     ORDER BY p."since"`,
    ...(isLead ? [] : [actor.id]),
  );
  async function decideSome(some: { id: string }[]): Promise<void> {
    const rows = await findRows(
      "Period",
      "id",
      some.map(({ id }) => id),
    );
    rows.sort((a, b) => +a.since - +b.since);
    for (const { period, facts, decision } of (await decideEach(rows, now)).values()) {
      const about = { job: period.job.name, period: period.row.name, ...decision.verdict };
      const [resume, answeredByReader] = [resumeToApprove(facts, decision), hasAnswered(facts, actor.id)];
      if (isLead && resume) found.approvals.push({ ...about, ...resume, answeredByReader });
      const decline = standingDecline(facts);
      const by = (decline ?? decision.approval)?.by;
      if (by && answeredByReader) found.rulings.push({ ...about, by, declinedFor: decline?.reason ?? null });
    }
  }
  await sliceBySlice(stops, decideSome);
  return found;
}
