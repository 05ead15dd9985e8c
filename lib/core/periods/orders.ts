import { digest } from "@/lib/base/digest";
import type { PeriodKey } from "@/lib/base/fields";
import { asReason, type Phrase, type Statement } from "@/lib/base/statement";
import type { Order } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import { type Decline, type EndCause, type OrderView } from "@/lib/protocol/orders";
import { decide } from "@/lib/rules/decision/decide";
import { runMarks } from "@/lib/rules/decision/judge-runs";
import { isLive, type OrderStatus, type GateFacts } from "@/lib/rules/decision/types";
import { unfinishedUpstream } from "@/lib/rules/decision/upstream";
import { addAuditEntry, factsOf, orderFacts, type Period } from "./period";

export function liveOrder({ orders }: Period): Order | undefined {
  return orders.find((order) => isLive({ status: order.status as OrderStatus }));
}

function changeOrder(period: Period, order: Order, change: Partial<Order> & { status: OrderStatus }): void {
  period.unsaved.orders.add(Object.assign(order, change));
}

export function markClaimed(
  period: Period,
  order: Order,
  actor: Actor,
  { agent, claim }: { agent: string; claim: string },
  now: Date,
): void {
  changeOrder(period, order, { status: "claimed", claimedAt: now, claimedBy: agent, claimHash: digest(claim) });
  addAuditEntry(period, { actor, action: "order.claimed", at: now, detail: { orderId: order.id, agent } });
}

/** What the `decline` column holds: why an order ended, in codes. */
type EndCodes = Partial<Decline> & { statement?: Statement };

interface Ending {
  actor: Actor;
  status: OrderStatus;
  cause: EndCause;
  note?: Phrase;
  decline?: Decline;
}

export function endOrder(
  period: Period,
  order: Order,
  { actor, status, cause, note, decline }: Ending,
  now: Date,
): void {
  const { reason, reasonStatement } = asReason(note);
  if (decline || reasonStatement)
    order.decline = JSON.stringify({ ...decline, statement: reasonStatement } satisfies EndCodes);
  changeOrder(period, order, { status, endedAt: now, endCause: cause, endNote: reason ?? null });
  addAuditEntry(period, {
    actor,
    action: "order.ended",
    at: now,
    detail: {
      orderId: order.id,
      status,
      cause,
      reason,
      reasonStatement,
      declined: decline?.code,
      subject: decline?.subject,
    },
  });
}

/** From here on the new run stands in the place of every earlier one. Call it before that run's first record is added. */
export function markStarted(period: Period, order: Order, actor: Actor, runId: string, now: Date): void {
  const replaces = JSON.stringify(runMarks(factsOf(period)).filter(([id]) => id !== runId));
  changeOrder(period, order, { status: "started", startedAt: now, runId, replaces, endedAt: null, endCause: null });
  addAuditEntry(period, { actor, action: "order.started", at: now, detail: { orderId: order.id, runId } });
}

/** What can make an order unsafe without touching its own period's version. */
export function overtakenBy(order: Order, facts: GateFacts, now: Date): EndCause | null {
  if (facts.jobPaused) return "job_paused";
  if (facts.sourceDown) return "source_down";
  if (unfinishedUpstream(facts).length > 0) return "upstream_changed";
  const { run } = orderFacts(order);
  const willSave = facts.job.stages.some(({ name, kind }) => kind === "save" && run.includes(name));
  if (willSave && facts.laterPeriodSaved && !order.laterSaved) return "newer_period_saved";
  // A person can be quicker than the probes, so the gate is asked again as if this order had not been given.
  const { gate, checklist } = decide(
    { ...facts, orders: facts.orders.filter(({ id }) => id !== order.id) },
    now.getTime(),
  );
  const lacks = (asked: string): boolean =>
    checklist.items.some(({ item, answer }) => item === asked && answer !== "yes");
  if (lacks("same_work")) return "day_passed";
  if (lacks("upstream_ready")) return "upstream_changed";
  return gate.disagreements.length > 0 ? "probe_disagrees" : null;
}

export function orderView({ job, period }: PeriodKey, order: Order): OrderView {
  const { run, stages = [], inherits } = orderFacts(order);
  const { input, artifact, continues = [] } = inherits;
  const { code, subject, statement } = JSON.parse(order.decline ?? "{}") as EndCodes;
  return {
    id: order.id,
    job,
    period,
    fromStage: order.fromStage,
    run,
    stages,
    inherits: { input, artifact },
    repeatStages: JSON.parse(order.repeats) as string[],
    continuedStages: continues.map(({ stage }) => stage),
    latestEnv: order.latestEnv,
    status: order.status as OrderView["status"],
    via: order.via as OrderView["via"],
    reason: order.reason,
    by: { id: order.byId, name: order.byName },
    issuedAt: order.issuedAt.toISOString(),
    expiresAt: order.expiresAt.toISOString(),
    claimedAt: order.claimedAt?.toISOString() ?? null,
    claimedBy: order.claimedBy,
    startedAt: order.startedAt?.toISOString() ?? null,
    runId: order.runId,
    endedAt: order.endedAt?.toISOString() ?? null,
    endCause: order.endCause as OrderView["endCause"],
    endNote: order.endNote,
    endStatement: statement,
    decline: code ? { code, subject } : null,
  };
}
