import { namedTasks } from "@/lib/base/background";
import { mustGet } from "@/lib/base/collections";
import type { PeriodKey } from "@/lib/base/fields";
import { log } from "@/lib/base/log";
import { heldByOtherPeriod } from "@/lib/core/leases/other-runs";
import { PERIOD_KEY, changePeriod, keyOf, type LockedPeriod } from "@/lib/core/periods/change-period";
import { endOrder, liveOrder, markClaimed, overtakenBy } from "@/lib/core/periods/orders";
import { SYSTEM } from "@/lib/platform/access/actor";
import { newSecret } from "@/lib/platform/access/sealing";
import { changes } from "@/lib/platform/database/changes";
import { read } from "@/lib/platform/database/database";
import type { Order } from "@/lib/platform/database/driver";
import { webhookSender, type OrderSender, type CallEnding, type OrderCall } from "./order-sender";

const LOOK_EVERY_MS = 2000;
const CALL_BROKE: CallEnding = { status: "unknown", cause: "call_unanswered" };

/** Claims the order and gives its call, or cancels it where it cannot go out. One that has to wait is left. */
async function prepare(locked: LockedPeriod, order: Order, sender: OrderSender, now: Date): Promise<OrderCall | null> {
  if (await heldByOtherPeriod(locked.period, "resume", now)) return null;
  const claim = newSecret();
  const cause = overtakenBy(order, locked.facts, now);
  const call = cause ? ({ status: "cancelled", cause } as const) : await sender(locked, { order, claim, now });
  if (typeof call !== "function") {
    endOrder(locked.period, order, { actor: SYSTEM, ...call }, now);
    return null;
  }
  markClaimed(locked.period, order, SYSTEM, { agent: order.via, claim }, now);
  return call;
}

/** The claim is on disk before the request leaves. A crash in between ends the order `unknown`, and never sends it twice. */
async function send(id: string, key: PeriodKey, sender: OrderSender): Promise<void> {
  const whileIt = <Result>(
    status: string,
    change: (locked: LockedPeriod, order: Order, now: Date) => Result | Promise<Result>,
  ): Promise<Result | null> => {
    const now = new Date();
    return changePeriod<Result | null>(key, now, (locked) => {
      const order = liveOrder(locked.period);
      return order?.id === id && order.status === status ? change(locked, order, now) : null;
    });
  };
  const call = await whileIt("issued", (locked, order, now) => prepare(locked, order, sender, now));
  const ending = await call?.().catch((error: unknown) => {
    log.error(error, "An order's call failed. It is not made again.");
    return CALL_BROKE;
  });
  // A receiver that works before it answers has started the order by now, and then its run tells the rest.
  if (ending)
    await whileIt("claimed", ({ period }, order, now) => endOrder(period, order, { actor: SYSTEM, ...ending }, now));
}

/** `others` are by way of resuming. Gives the function that stops it. */
export function startOrderSender(others: Record<string, OrderSender>): () => Promise<void> {
  const senders = new Map(Object.entries({ webhook: webhookSender, ...others }));
  const tasks = namedTasks(() => "The order sender failed. It sends no order twice.");
  const look = (): void =>
    tasks.begin("look", async () => {
      const orders = await read().order.findMany({
        where: { status: "issued", via: { in: [...senders.keys()] } },
        select: { id: true, via: true, period: PERIOD_KEY },
        orderBy: { period: { sortAt: "asc" } },
      });
      for (const { id, via, period } of orders) tasks.begin(id, () => send(id, keyOf(period), mustGet(senders, via)));
    });

  const timer = setInterval(look, LOOK_EVERY_MS);
  changes.on("work", look);
  return async () => {
    clearInterval(timer);
    changes.off("work", look);
    await tasks.allEnded();
  };
}
