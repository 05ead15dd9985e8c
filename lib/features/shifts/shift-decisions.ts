import { mustGet } from "@/lib/base/collections";
import { jobKey } from "@/lib/base/fields";
import type { Phrase, Statement } from "@/lib/base/statement";
import { jobFromRow, type Job } from "@/lib/core/jobs/job";
import { currentKeys } from "@/lib/core/jobs/load-jobs";
import { questionOf } from "@/lib/features/handoffs/snapshot";
import type { AuditEntry } from "@/lib/platform/database/driver";
import { findRows, placesFor } from "@/lib/platform/database/sql";
import { AUDIT_ACTIONS, type AuditAction } from "@/lib/protocol/audit";
import { countedRuling } from "@/lib/protocol/item-rulings";
import type { Part, ShiftDecision } from "@/lib/protocol/shifts";
import { ANSWERS, REASONS } from "@/lib/rules/decision/types";
import { rowsInWindow } from "./rows-in-window";
import type { Window } from "./timeline/find-periods";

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

/** An entry keeps the name that its job had then. A name whose job the report does not cover is left out. */
async function jobsNamed(names: string[], covered: Map<number, string>): Promise<Map<string, Job>> {
  const keys = await currentKeys(names);
  const rows = (await findRows("Job", "key", [...keys.values()])).filter(({ id }) => covered.has(id));
  const byKey = new Map(rows.map((row) => [row.key, jobFromRow(row)]));
  return new Map(
    names.flatMap((name) => {
      const job = byKey.get(mustGet(keys, jobKey(name)));
      return job ? [[name, job]] : [];
    }),
  );
}

/** What people decided about stops, from the audit log. Oldest first. */
export async function shiftDecisions(
  window: Window,
  covered: Map<number, string>,
  take: number,
): Promise<Part<ShiftDecision>> {
  // A plan was decided once. The answers and orders of its steps would crowd out everything else.
  // The joined text keeps the database from the index of actions, which has those of all time.
  const all = await rowsInWindow<Pick<AuditEntry, "id" | "at" | "job">>(
    window,
    `SELECT t."id", t."at", t."job" FROM "AuditEntry" t WHERE t."action" || '' IN (${placesFor(DECISIONS)})
     AND (t."action" LIKE 'plan.%' OR t."detail" NOT LIKE '%"planId":%')`,
    ...DECISIONS,
  );
  const jobs = await jobsNamed([...new Set(all.flatMap(({ job }) => job ?? []))], covered);
  const entries = all.filter(({ job }) => jobs.has(job ?? ""));
  const ids = entries.slice(0, take).map(({ id }) => id);
  const listed = new Map((await findRows("AuditEntry", "id", ids)).map((entry) => [entry.id, entry]));

  const items = ids.map((id): ShiftDecision => {
    const entry = mustGet(listed, id);
    const detail = JSON.parse(entry.detail) as Record<string, unknown>;
    const text = (name: string): string =>
      ["string", "number"].includes(typeof detail[name]) ? String(detail[name]) : "";
    // A reason that the server gave can be worded in the reader's language.
    const phrase = (name: string): Phrase => (detail[`${name}Statement`] as Statement | undefined) ?? text(name);
    const said = detail.planId
      ? [entry.period ? "" : `${text("from")} – ${text("to")}`, phrase("reason")]
      : SAID.map(phrase);
    const answer = ANSWERS.find((code) => code === detail.answer);
    const job = mustGet(jobs, entry.job ?? "");
    return {
      at: entry.at.toISOString(),
      action: entry.action as AuditAction,
      by: entry.actorName,
      job: job.name,
      period: entry.period,
      planId: text("planId") || undefined,
      answer: answer ? { question: questionOf(text("item"), job.definition), answer } : null,
      items: countedRuling(detail) ?? undefined,
      closedAs: REASONS.find((code) => code === detail.as) ?? null,
      stage: text("fromStage") || text("stage") || null,
      run: detail.run as string[] | undefined,
      selfSigned: detail.selfSigned === true,
      // An acceptance names only its recipient, who is its actor.
      said: entry.action === "handoff.accepted" ? [] : said.filter(Boolean),
    };
  });
  return { items, total: entries.length };
}
