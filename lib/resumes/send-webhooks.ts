import { Webhook } from "standardwebhooks";
import { SYSTEM } from "@/lib/access/actor";
import { unseal } from "@/lib/access/sealing";
import { newSecret } from "@/lib/access/secrets";
import { changes } from "@/lib/changes";
import { read } from "@/lib/db/database";
import type { Order } from "@/lib/db/driver";
import type { PeriodKey } from "@/lib/fields";
import { log } from "@/lib/log";
import { type Delivery, type Post, postOnce } from "@/lib/outgoing/post-once";
import { type LockedPeriod, PERIOD_KEY, changePeriod, keyOf } from "@/lib/periods/change-period";
import { endOrder, liveOrder, markClaimed } from "./order-changes";
import { orderView } from "./order-view";
import { overtakenBy } from "./overtaken-by";

const DEFAULT_TIMEOUT_SECONDS = 15;
const LOOK_EVERY_MS = 2000;

/** Claims the order and signs its message, or cancels it where it cannot go out. */
function prepare({ period, facts }: LockedPeriod, order: Order, key: PeriodKey, now: Date): Post | null {
  const { url, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = period.job.definition.resume;
  const secret = period.job.webhookSecret && unseal(period.job.webhookSecret);
  const cause = overtakenBy(order, facts, now);
  if (cause || !url || !secret) {
    const note = cause
      ? undefined
      : `The job has no ${url ? "signing secret" : "webhook address"}. An admin can set one on its page.`;
    endOrder(period, order, { actor: SYSTEM, status: "cancelled", cause: cause ?? "webhook_not_sent", note }, now);
    return null;
  }
  const claim = newSecret();
  markClaimed(period, order, SYSTEM, { agent: "webhook", claim }, now);
  const body = JSON.stringify({
    type: "resume.ordered",
    timestamp: now.toISOString(),
    data: { order: orderView(key, order), claim },
  });
  const headers = {
    "content-type": "application/json",
    "webhook-id": order.id,
    "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
    "webhook-signature": new Webhook(secret).sign(order.id, now, body),
  };
  return { url, headers, body, timeoutSeconds };
}

/** An error status does not show that nothing began: a proxy says 504 for work that goes on. */
function endingOf(delivery: Delivery): Omit<Parameters<typeof endOrder>[2], "actor"> | null {
  if (delivery.outcome === "answered") {
    return delivery.status < 300
      ? null
      : { status: "unknown", cause: "webhook_unanswered", note: `HTTP ${delivery.status}` };
  }
  const certain = delivery.outcome === "not_sent";
  return {
    status: certain ? "cancelled" : "unknown",
    cause: certain ? "webhook_not_sent" : "webhook_unanswered",
    note: delivery.cause,
  };
}

/** The claim is on disk before the request leaves. A crash in between ends the order `unknown`, and never sends it twice. */
async function send(id: string, key: PeriodKey): Promise<void> {
  const whileIt = <Result>(
    status: string,
    change: (locked: LockedPeriod, order: Order, now: Date) => Result,
  ): Promise<Result | null> => {
    const now = new Date();
    return changePeriod(key, now, (locked) => {
      const order = liveOrder(locked.period);
      return order?.id === id && order.status === status ? change(locked, order, now) : null;
    });
  };
  const post = await whileIt("issued", (locked, order, now) => prepare(locked, order, key, now));
  const ending = post && endingOf(await postOnce(post));
  // A receiver that works before it answers has started the order by now, and then its run tells the rest.
  if (ending)
    await whileIt("claimed", ({ period }, order, now) => endOrder(period, order, { actor: SYSTEM, ...ending }, now));
}

/** Gives the function that stops it. */
export function startWebhookSender(): () => Promise<void> {
  const underWay = new Map<string, Promise<void>>();
  const track = (name: string, work: () => Promise<void>): void => {
    if (underWay.has(name)) return;
    const done = work().catch((error: unknown) =>
      log.error(error, "The webhook sender failed. It sends no order twice."),
    );
    underWay.set(
      name,
      done.finally(() => underWay.delete(name)),
    );
  };
  const look = (): void =>
    track("look", async () => {
      const orders = await read().order.findMany({
        where: { status: "issued", via: "webhook" },
        select: { id: true, period: PERIOD_KEY },
      });
      for (const { id, period } of orders) track(id, () => send(id, keyOf(period)));
    });

  const timer = setInterval(look, LOOK_EVERY_MS);
  changes.on("work", look);
  return async () => {
    clearInterval(timer);
    changes.off("work", look);
    while (underWay.size > 0) await Promise.all(underWay.values());
  };
}
