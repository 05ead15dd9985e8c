import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { periodKey } from "@/lib/base/fields";
import { PERIODS_PER_SLICE, clockFrom, sliceBySlice } from "@/lib/base/slices";
import type { Job } from "@/lib/core/jobs/job";
import { lockJob } from "@/lib/core/jobs/load-jobs";
import { setOwner } from "@/lib/core/periods/add-act";
import { FIRST_QUIET_RANK } from "@/lib/core/periods/cache-columns";
import { changePeriod, requireStopped, type LockedPeriod } from "@/lib/core/periods/change-period";
import { loadRows } from "@/lib/core/periods/load-periods";
import { addAuditEntry, type Period } from "@/lib/core/periods/period";
import { settle } from "@/lib/core/periods/settle";
import { countPeriods } from "@/lib/core/periods/spans";
import { decisionError } from "@/lib/i18n/en/decision-errors";
import { hasRole, requireRole } from "@/lib/platform/access/actor";
import { write } from "@/lib/platform/database/database";
import type { Period as PeriodRecord, Prisma } from "@/lib/platform/database/driver";
import { query } from "@/lib/platform/database/sql";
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
}

export function release(period: Period, actor: Actor, now: Date): void {
  addAuditEntry(period, { actor, action: "stop.released", at: now, detail: { from: period.row.owner } });
  setOwner(period, null, now);
}

type Ownership = Pick<PeriodRecord, "ownerId" | "ownedAt">;
/** Whether a stop changes hands with the one that was named. */
type GoesWith = (stop: Ownership) => boolean;

interface Begun {
  stops: number;
  /** The others that one transaction had no room for. */
  rest?: { job: Job; ids: string[]; goesWith: GoesWith };
}

/** A job has one alert, so its stops change hands together, and the alert hears of it once. */
async function withOthers(
  { tx, period }: LockedPeriod,
  goesWith: GoesWith,
  change: (period: Period) => void,
  now: Date,
): Promise<Begun> {
  const { job } = period;
  const stops = await query<Ownership & { id: string }>(
    `SELECT "id", "ownerId", "ownedAt" FROM "Period" WHERE "jobId" = ? AND "rank" < ${FIRST_QUIET_RANK}`,
    job.id,
  );
  const ids = stops.filter((stop) => stop.id !== period.row.id && goesWith(stop)).map(({ id }) => id);
  const periods = [period, ...(await loadRows([job], ids.slice(0, PERIODS_PER_SLICE)))];
  periods.forEach(change);
  await settle(tx, periods, now);
  return { stops: countOf(periods), rest: { job, ids: ids.slice(PERIODS_PER_SLICE), goesWith } };
}

const countOf = (periods: Period[]): number => countPeriods(periods.map(({ row }) => row));

/** Changes the rest in slices. A stop that has ended or changed hands meanwhile is left alone. */
async function finish({ stops, rest }: Begun, change: (period: Period) => void, now: Date): Promise<{ stops: number }> {
  if (!rest) return { stops };
  const clock = clockFrom(now);
  const counts = await sliceBySlice(rest.ids, (some) =>
    write(async (tx) => {
      const job = await lockJob(tx, rest.job.name);
      const periods = (await loadRows([job], some)).filter(
        ({ row }) => row.rank < FIRST_QUIET_RANK && rest.goesWith(row),
      );
      periods.forEach(change);
      await settle(tx, periods, clock());
      return countOf(periods);
    }),
  );
  return { stops: counts.reduce((sum, count) => sum + count, stops) };
}

/** "I'm on it": it ends the reminders and closes nothing. It takes the job's other stops that have no owner, too. */
export async function takeStop(actor: Actor, input: z.infer<typeof takeInput>, now: Date): Promise<{ stops: number }> {
  requireRole(actor, "responder");
  const begun = await changePeriod(input, now, async (locked): Promise<Begun> => {
    requireStopped(locked.decision);
    const { owner, ownerId } = locked.period.row;
    if (ownerId === actor.id) return { stops: 0 };
    if (ownerId && !input.takeOver) throw new Problem("conflict", decisionError("takenByOther", { name: owner ?? "" }));
    const wasTakenWith = takenWith(locked.period);
    const others: GoesWith = (stop) => stop.ownerId === null || wasTakenWith(stop);
    const takeAndTell = (period: Period): void => {
      take(period, actor, now);
      period.unsaved.owner = "taken";
    };
    return withOthers(locked, others, takeAndTell, now);
  });
  return finish(begun, (period) => take(period, actor, now), now);
}

function takenWith({ row: { ownerId, ownedAt } }: Period): GoesWith {
  return (stop) => stop.ownerId === ownerId && stop.ownedAt?.getTime() === ownedAt?.getTime();
}

/** Gives it back, with those that were taken with it. The alert then calls for someone else. */
export async function releaseStop(
  actor: Actor,
  input: z.infer<typeof periodKey>,
  now: Date,
): Promise<{ stops: number }> {
  requireRole(actor, "responder");
  const begun = await changePeriod(input, now, async (locked): Promise<Begun> => {
    requireStopped(locked.decision);
    const { owner, ownerId } = locked.period.row;
    if (!ownerId) return { stops: 0 };
    if (ownerId !== actor.id && !hasRole(actor, "lead"))
      throw new Problem("forbidden", decisionError("onlyAssignee", { name: owner ?? "" }));
    return withOthers(locked, takenWith(locked.period), (period) => release(period, actor, now), now);
  });
  return finish(begun, (period) => release(period, actor, now), now);
}
