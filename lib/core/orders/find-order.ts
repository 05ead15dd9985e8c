import { Problem } from "@/lib/base/errors";
import type { PeriodKey } from "@/lib/base/fields";
import { PERIOD_KEY, changePeriod, keyOf, currentPeriod, type LockedPeriod } from "@/lib/core/periods/change-period";
import { orderView } from "@/lib/core/periods/orders";
import type { Period } from "@/lib/core/periods/period";
import { resumeError } from "@/lib/i18n/en/resume-errors";
import { requireJobAccess } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Order } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { OrderView } from "@/lib/protocol/orders";

const noSuchOrder = (id: string): Problem => new Problem("not_found", resumeError("noRequest", { id }));

async function periodOfOrder(id: string): Promise<PeriodKey> {
  const order = await read().order.findUnique({ where: { id }, select: { period: PERIOD_KEY } });
  if (!order) throw noSuchOrder(id);
  return keyOf(order.period);
}

function orderIn(period: Period, id: string): Order {
  const order = period.orders.find((each) => each.id === id);
  if (!order) throw noSuchOrder(id);
  return order;
}

/** Whoever carries it out finds the job by its name, which on the host may be a former one. */
export function viewForHost({ job, row }: Period, order: Order): OrderView {
  return orderView({ job: job.nameOnHost ?? job.name, period: row.name }, order);
}

export async function readOrder(actor: Actor, id: string, now: Date): Promise<OrderView> {
  const key = await periodOfOrder(id);
  requireJobAccess(actor, key.job, "viewer");
  const period = await currentPeriod(key, now);
  return viewForHost(period, orderIn(period, id));
}

/** Changes an order under its period's lock. By then an order whose facts or time ran out has already ended. */
export async function withOrder(
  actor: Actor,
  id: string,
  now: Date,
  change: (order: Order, locked: LockedPeriod) => void | Promise<void>,
): Promise<OrderView> {
  const key = await periodOfOrder(id);
  requireJobAccess(actor, key.job);
  const [period, order] = await changePeriod(key, now, async (locked) => {
    const order = orderIn(locked.period, id);
    await change(order, locked);
    return [locked.period, order] as const;
  });
  return viewForHost(period, order);
}

export function wrongStatus(
  order: Pick<Order, "status" | "endCause">,
  wanted: "toCancel" | "toEnd" | "toDecline" | "toClaim" | "toStart",
): Problem {
  const { endCause } = order;
  const values = { wanted: resumeError(wanted), status: resumeError(order.status as OrderView["status"]) };
  if (!endCause) return new Problem("conflict", resumeError("wrongStatus", values));
  const cause = { code: `resume.endCause.${endCause}`, text: endCause };
  return new Problem("conflict", resumeError("wrongStatusBecause", { ...values, cause }));
}
