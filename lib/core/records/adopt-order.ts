import { markStarted } from "@/lib/core/periods/order-changes";
import { wasSent, type Period } from "@/lib/core/periods/period";
import { rejudge } from "@/lib/core/periods/rejudge";
import type { Actor } from "@/lib/platform/access/actor";
import type { Order } from "@/lib/platform/database/driver";

/** Sheets give times to the minute, and hosts' clocks differ a little. */
const CLOCK_SLACK_MS = 60_000;

interface NewRun {
  runId: string;
  beganAt: number;
  orderId: string | undefined;
}

function carriesOut(order: Order, run: NewRun): boolean {
  // An order that fell silent was still being carried out, as its run now shows.
  if (run.orderId) return run.orderId === order.id && ["issued", "claimed", "unknown"].includes(order.status);
  // A run from before the order is late news, not the resume. It cancels the order like any new fact.
  const open = wasSent(order)
    ? ["claimed", "unknown"].includes(order.status)
    : ["manual", "by_hand"].includes(order.via) && order.status === "issued";
  return open && run.beganAt >= order.issuedAt.getTime() - CLOCK_SLACK_MS;
}

/** Lets a run that is about to get its first record carry out the period's order, if it is the run for it. */
export function adoptOrder(period: Period, actor: Actor, run: NewRun, now: Date): void {
  const order = period.orders.at(-1);
  if (!order || order.runId !== null) return;
  // Earlier records of the same batch may have cancelled it.
  rejudge(period, now);
  // Its own end made one new version. Any other means that the facts have moved on.
  const factsUnchanged =
    order.endCause !== "new_facts" && period.row.version <= order.version + (order.status === "unknown" ? 1 : 0);
  if (factsUnchanged && carriesOut(order, run)) markStarted(period, order, actor, run.runId, now);
}
