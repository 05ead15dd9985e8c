import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { prose, versionedPeriodKey } from "@/lib/base/fields";
import { findJob } from "@/lib/core/jobs/find-job";
import { addAct } from "@/lib/core/periods/add-act";
import { requireVersion } from "@/lib/core/periods/change-period";
import { loadPeriod } from "@/lib/core/periods/load-periods";
import { lockPeriods } from "@/lib/core/periods/lock-periods";
import { changeRow, factsOf, type Period } from "@/lib/core/periods/period";
import { rejudge } from "@/lib/core/periods/rejudge";
import { settle } from "@/lib/core/periods/settle";
import { isSameBatch, skippedTogether } from "@/lib/core/periods/skipped-together";
import { requireRole, type Actor } from "@/lib/platform/access/actor";
import { write } from "@/lib/platform/database/database";
import { findRows } from "@/lib/platform/database/sql";
import type { ActOf } from "@/lib/rules/decision/acts";
import { judgePeriod } from "@/lib/rules/decision/judge-period";

export const reopeningInput = versionedPeriodKey.extend({
  reason: prose(),
  /** Also the periods that the same "Skip many" closed, and that are still closed by it. */
  wholeBatch: z.boolean().optional(),
});

function requireClosure(period: Period, now: Date): ActOf<"closure"> {
  const { closure, verdict } = judgePeriod(factsOf(period), now.getTime());
  if (closure) return closure;
  throw new Problem("gate_closed", `There is no closure to undo: this period is ${verdict.state} (${verdict.reason}).`);
}

/** Whoever had a stop was done with it, so its alert calls for somebody again. An open hand-off still has its recipient. */
async function forgetOwners(periods: Period[]): Promise<void> {
  const ids = periods.map(({ row }) => row.id);
  const waiting = (await findRows("Handoff", "periodId", ids)).filter(({ status }) => status === "open");
  for (const period of periods) {
    if (!waiting.some(({ periodId }) => periodId === period.row.id))
      changeRow(period, { owner: null, ownerId: null, ownedAt: null });
  }
}

/** Undoes a closure by a new act. Each period is then judged as a new stop is: it alerts, and its checklist starts afresh. */
export async function reopenPeriod(
  actor: Actor,
  input: z.infer<typeof reopeningInput>,
  now: Date,
): Promise<{ reopened: number }> {
  requireRole(actor, "responder");
  // Read before any lock, because all the jobs of a batch have to be locked at once.
  const closure = requireClosure(await loadPeriod(await findJob(input.job), input.period), now);
  const batch = input.wholeBatch ? await skippedTogether(closure) : [];

  return write(async (tx) => {
    const periods = await lockPeriods(tx, [input, ...batch]);
    const reopened = periods.all.filter((period) => {
      const standing = rejudge(period, now).closure;
      return standing && isSameBatch(standing, closure);
    });
    const named = periods.find(input);
    if (!named || !reopened.includes(named))
      throw new Problem("out_of_date", "This period has just been reopened. Read it again.");
    requireVersion(named, input.version);

    for (const period of reopened) addAct(period, actor, { kind: "reopening", reason: input.reason }, now);
    await forgetOwners(reopened);
    await settle(tx, periods.all, now);
    return { reopened: reopened.length };
  });
}
