import { statementOf, textOf, type Phrase, type Statement } from "@/lib/base/statement";
import type { Actor } from "@/lib/protocol/access";
import type { AuditAction } from "@/lib/protocol/audit";
import { knownWrites } from "@/lib/rules/decision/acts";
import { judgeRuns, runMarks } from "@/lib/rules/decision/judge-runs";
import type { ActDetail, ClosedAs, Author } from "@/lib/rules/decision/types";
import { addAuditEntry, changeRow, factsOf, type Period } from "./period";

const AUDITED_AS: Record<Exclude<ActDetail["kind"], "items">, AuditAction> = {
  answer: "answer.given",
  approval: "approval.given",
  decline: "approval.declined",
  closure: "period.closed",
  reopening: "period.reopened",
  verification: "period.verified",
  dispute: "period.disputed",
  cap_raise: "cap.raised",
  repeat: "repeat.allowed",
  restore: "period.restored",
  note: "note.added",
};

function auditedAs(detail: ActDetail): AuditAction {
  if (detail.kind !== "items") return AUDITED_AS[detail.kind];
  return detail.ruling === "leave_out"
    ? "items.left_out"
    : detail.ruling === "put_back"
      ? "items.put_back"
      : "items.answered";
}

const BOOKKEEPING = { kind: undefined, pulse: undefined, marks: undefined, writes: undefined };

/** Adds what someone did to a period, with its audit entry. `forAudit` is what only that entry keeps. */
export function addAct(
  period: Period,
  actor: Actor,
  detail: ActDetail & { reasonStatement?: Statement },
  now: Date,
  forAudit: object = {},
): void {
  const { version } = period.row;
  const act = { ...detail, at: now.getTime(), version, by: { id: actor.id, name: actor.name } };
  period.acts.push(act);
  period.unsaved.acts.push(act);
  changeRow(period, { handled: true });
  addAuditEntry(period, {
    actor,
    action: auditedAs(detail),
    at: now,
    detail: { ...detail, ...BOOKKEEPING, ...forAudit, version },
  });
}

export function addClosure(
  period: Period,
  actor: Actor,
  { reason, ...closure }: { as: ClosedAs; reason: Phrase; reference?: string },
  now: Date,
): void {
  const facts = factsOf(period);
  const known = { marks: runMarks(facts), writes: knownWrites(judgeRuns(facts, now.getTime())) };
  const why = { reason: textOf(reason), reasonStatement: statementOf(reason) };
  addAct(period, actor, { kind: "closure", ...closure, ...why, ...known }, now);
}

/** The one way to say who has a stop, for taking it and for a hand-off: the later one wins. Null for nobody. */
export function setOwner(period: Period, owner: Author | null, now: Date): void {
  changeRow(period, { owner: owner?.name ?? null, ownerId: owner?.id ?? null, ownedAt: owner && now });
  period.unsaved.owner = owner ? "assigned" : "released";
}
