import { jobKey } from "@/lib/base/fields";
import { jobFromRow } from "@/lib/core/jobs/job";
import { questionOf } from "@/lib/features/handoffs/snapshot";
import { read } from "@/lib/platform/database/database";
import { AUDIT_ACTIONS, type AuditAction } from "@/lib/protocol/audit";
import { countedRuling } from "@/lib/protocol/item-rulings";
import type { Part, ShiftDecision } from "@/lib/protocol/shifts";
import { ANSWERS, REASONS } from "@/lib/rules/decision/types";

const PLAN_EVENTS = AUDIT_ACTIONS.filter((action) => action.startsWith("plan."));

const DECISIONS: AuditAction[] = [
  "answer.given",
  "items.answered",
  "items.left_out",
  "items.put_back",
  "approval.given",
  "approval.declined",
  "cap.raised",
  "repeat.allowed",
  "note.added",
  "period.closed",
  "period.reopened",
  "period.verified",
  "period.disputed",
  "resume.ordered",
  ...PLAN_EVENTS,
  "handoff.created",
  "handoff.accepted",
  "handoff.withdrawn",
  "handoff.signed_off",
  "handoff.sent_back",
  "handoff.returned",
  "stop.taken",
  "stop.released",
  "record.voided",
  "run.moved",
  "job.paused",
  "job.unpaused",
];

const SAID = ["to", "condition", "reason", "reference", "note", "text"];

/** What people decided about stops, from the audit log. Oldest first. */
export async function shiftDecisions(from: Date, to: Date, take: number): Promise<Part<ShiftDecision>> {
  const where = {
    at: { gte: from, lt: to },
    action: { in: DECISIONS },
    // A plan was decided once. The answers and orders of its steps would crowd out everything else.
    OR: [{ action: { in: PLAN_EVENTS } }, { NOT: { detail: { contains: '"planId":' } } }],
  };
  const entries = await read().auditEntry.findMany({ where, orderBy: [{ at: "asc" }, { id: "asc" }], take });
  const keys = [...new Set(entries.map(({ job }) => jobKey(job ?? "")))];
  const jobs = await read().job.findMany({ where: { key: { in: keys } } });
  const rules = new Map(jobs.map((row) => [row.key, jobFromRow(row).definition]));

  const items = entries.map((entry): ShiftDecision => {
    const detail = JSON.parse(entry.detail) as Record<string, unknown>;
    const text = (name: string): string =>
      ["string", "number"].includes(typeof detail[name]) ? String(detail[name]) : "";
    const said = detail.planId
      ? [entry.period ? "" : `${text("from")} – ${text("to")}`, text("reason")]
      : SAID.map(text);
    const answer = ANSWERS.find((code) => code === detail.answer);
    const job = rules.get(jobKey(entry.job ?? "")) ?? { stages: [], checks: [] };
    return {
      at: entry.at.toISOString(),
      action: entry.action as AuditAction,
      by: entry.actorName,
      job: entry.job ?? "",
      period: entry.period,
      planId: text("planId") || undefined,
      answer: answer ? { question: questionOf(text("item"), job), answer } : null,
      items: countedRuling(detail) ?? undefined,
      closedAs: REASONS.find((code) => code === detail.as) ?? null,
      stage: text("fromStage") || text("stage") || null,
      selfSigned: detail.selfSigned === true,
      // An acceptance names only its recipient, who is its actor.
      said: entry.action === "handoff.accepted" ? [] : said.filter(Boolean),
    };
  });
  return { items, total: await read().auditEntry.count({ where }) };
}
