import { digest } from "@/lib/base/digest";
import type { Actor } from "@/lib/platform/access/actor";
import type { Order } from "@/lib/platform/database/driver";
import type { EndCause } from "@/lib/protocol/orders";
import { runMarks } from "@/lib/rules/decision/judge-runs";
import { isLive, type OrderStatus } from "@/lib/rules/decision/types";
import { addAuditEntry, factsOf, type Period } from "./period";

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

export function endOrder(
  period: Period,
  order: Order,
  { actor, status, cause, note }: { actor: Actor; status: OrderStatus; cause: EndCause; note?: string },
  now: Date,
): void {
  changeOrder(period, order, { status, endedAt: now, endCause: cause, endNote: note ?? null });
  addAuditEntry(period, {
    actor,
    action: "order.ended",
    at: now,
    detail: { orderId: order.id, status, cause, reason: note },
  });
}

/** From here on the new run stands in the place of every earlier one. Call it before that run's first record is added. */
export function markStarted(period: Period, order: Order, actor: Actor, runId: string, now: Date): void {
  const replaces = JSON.stringify(runMarks(factsOf(period)).filter(([id]) => id !== runId));
  changeOrder(period, order, { status: "started", startedAt: now, runId, replaces, endedAt: null, endCause: null });
  addAuditEntry(period, { actor, action: "order.started", at: now, detail: { orderId: order.id, runId } });
}
