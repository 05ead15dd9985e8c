import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { periodKey } from "@/lib/base/fields";
import { setOwner } from "@/lib/core/periods/add-act";
import { FIRST_QUIET_RANK } from "@/lib/core/periods/cache-columns";
import { changePeriod, requireStopped, type LockedPeriod } from "@/lib/core/periods/change-period";
import { withFacts } from "@/lib/core/periods/load-periods";
import { addAuditEntry, type Period } from "@/lib/core/periods/period";
import { settle } from "@/lib/core/periods/settle";
import { decisionError } from "@/lib/i18n/en/decision-errors";
import { hasRole, requireRole } from "@/lib/platform/access/actor";
import type { Prisma } from "@/lib/platform/database/driver";
import type { Actor, Person } from "@/lib/protocol/access";

export const STOPPED = { rank: { lt: FIRST_QUIET_RANK } } satisfies Prisma.PeriodWhereInput;

export const takeInput = periodKey.extend({
  /** Without it, two people who press at once would both believe that they have it. */
  takeOver: z.boolean().optional(),
});

function take(period: Period, person: Person, now: Date): void {
  const detail = { from: period.row.owner ?? undefined };
  addAuditEntry(period, { actor: person, action: "stop.taken", at: now, detail });
  setOwner(period, person, now);
  period.unsaved.owner = "taken";
}

export function release(period: Period, actor: Actor, now: Date): void {
  addAuditEntry(period, { actor, action: "stop.released", at: now, detail: { from: period.row.owner } });
  setOwner(period, null, now);
}

/** A job has one alert, so its stops change hands together, and the alert hears of it once. Gives their number. */
async function withOthers(
  { tx, period }: LockedPeriod,
  others: Prisma.PeriodWhereInput,
  change: (period: Period) => void,
  now: Date,
): Promise<{ stops: number }> {
  const rows = await tx.period.findMany({
    where: { jobId: period.job.id, id: { not: period.row.id }, ...STOPPED, ...others },
  });
  const periods = [period, ...(await withFacts([period.job], rows))];
  periods.forEach(change);
  await settle(tx, periods, now);
  return { stops: periods.length };
}

/** "I'm on it": it ends the reminders and closes nothing. It takes the job's other stops that have no owner, too. */
export async function takeStop(actor: Actor, input: z.infer<typeof takeInput>, now: Date): Promise<{ stops: number }> {
  requireRole(actor, "responder");
  return changePeriod(input, now, async (locked) => {
    requireStopped(locked.decision);
    const { owner, ownerId } = locked.period.row;
    if (ownerId === actor.id) return { stops: 0 };
    if (ownerId && !input.takeOver) throw new Problem("conflict", decisionError("takenByOther", { name: owner ?? "" }));
    const others = { OR: [{ ownerId: null }, takenWith(locked.period)] };
    return withOthers(locked, others, (period) => take(period, actor, now), now);
  });
}

function takenWith({ row: { ownerId, ownedAt } }: Period): Prisma.PeriodWhereInput {
  return { ownerId, ownedAt };
}

/** Gives it back, with those that were taken with it. The alert then calls for someone else. */
export async function releaseStop(
  actor: Actor,
  input: z.infer<typeof periodKey>,
  now: Date,
): Promise<{ stops: number }> {
  requireRole(actor, "responder");
  return changePeriod(input, now, async (locked) => {
    requireStopped(locked.decision);
    const { owner, ownerId } = locked.period.row;
    if (!ownerId) return { stops: 0 };
    if (ownerId !== actor.id && !hasRole(actor, "lead"))
      throw new Problem("forbidden", decisionError("onlyAssignee", { name: owner ?? "" }));
    return withOthers(locked, takenWith(locked.period), (period) => release(period, actor, now), now);
  });
}
