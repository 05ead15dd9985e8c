import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { optionalProse, prose, versionedPeriodKey } from "@/lib/base/fields";
import { clockFrom, sliceBySlice } from "@/lib/base/slices";
import { findJob } from "@/lib/core/jobs/load-jobs";
import { notepadKey, notepadValue, requireNotepadValues, writeNotepad } from "@/lib/core/notepad/write-notepad";
import { addClosure, addAct } from "@/lib/core/periods/add-act";
import {
  blockerStatement,
  changePeriod,
  gateClosed,
  requireStopped,
  requireVersion,
  stateName,
  type LockedPeriod,
} from "@/lib/core/periods/change-period";
import { loadPeriod, lockPeriods } from "@/lib/core/periods/load-periods";
import { changeRow, factsOf, type Period } from "@/lib/core/periods/period";
import { rejudge } from "@/lib/core/periods/rejudge";
import { settle } from "@/lib/core/periods/settle";
import { isSameBatch, skippedTogether } from "@/lib/core/periods/skipped-together";
import { countPeriods } from "@/lib/core/periods/spans";
import { decisionError } from "@/lib/i18n/en/decision-errors";
import { requireRole } from "@/lib/platform/access/actor";
import { write } from "@/lib/platform/database/database";
import { findRows } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { ActOf } from "@/lib/rules/decision/acts";
import { closingBlocker } from "@/lib/rules/decision/blockers";
import { isBatch, openItems } from "@/lib/rules/decision/judge-items";
import { judgePeriod } from "@/lib/rules/decision/judge-period";
import { rule } from "./rule-on-items";

export const closureInput = versionedPeriodKey.extend({
  as: z.enum(["done", "by_hand", "skipped"]),
  reason: prose(),
  reference: optionalProse(),
  /** With `by_hand`: how many items the caller saw that are neither done nor left out. Closing leaves them out. */
  leaveOut: z.int().min(0).optional(),
  /** For a notepad that lags behind the destination. */
  notepad: z.record(notepadKey, notepadValue).optional(),
  /** What the caller saw in those keys, or null for a key that was not there. */
  notepadExpect: z.record(notepadKey, notepadValue.nullable()).optional(),
});

async function leaveOutTheRest(
  locked: LockedPeriod,
  actor: Actor,
  { leaveOut, reason }: z.infer<typeof closureInput>,
  now: Date,
): Promise<void> {
  const stages = locked.decision.items.filter((each) => openItems(each) > 0);
  const open = stages.reduce((sum, each) => sum + openItems(each), 0);
  if (stages.some(isBatch) && leaveOut !== open) {
    throw new Problem("gate_closed", decisionError("itemsOpen", { count: open }));
  }
  for (const of of stages) await rule(locked, actor, of, { ruling: "leave_out", group: "open", note: reason }, now);
}

/** Runs nothing. `done` needs the checklist's proof; the other two are the way out that is always open. */
export async function closePeriod(actor: Actor, input: z.infer<typeof closureInput>, now: Date): Promise<void> {
  requireRole(actor, "responder");
  await changePeriod(input, now, async (locked) => {
    const { tx, period, decision } = locked;
    requireStopped(decision);
    const blocker = closingBlocker(decision.gate);
    if (blocker) throw new Problem("gate_closed", blockerStatement(blocker));
    if (input.as === "done" && decision.gate.action !== "close")
      throw gateClosed(decision, decisionError("wantedClose"));
    if (input.as === "by_hand") await leaveOutTheRest(locked, actor, input, now);
    if (input.notepadExpect) await requireNotepadValues(tx, period.job, Object.entries(input.notepadExpect));
    addClosure(period, actor, { as: input.as, reason: input.reason, reference: input.reference }, now);
    if (input.notepad)
      await writeNotepad(tx, period.job, actor, Object.entries(input.notepad), { at: now, period: period.row.name });
  });
}

export const reopeningInput = versionedPeriodKey.extend({
  reason: prose(),
  /** Also the periods that the same "Skip many" closed, and that are still closed by it. */
  wholeBatch: z.boolean().optional(),
});

function requireClosure(period: Period, now: Date): ActOf<"closure"> {
  const { closure, verdict } = judgePeriod(factsOf(period), now.getTime());
  if (closure) return closure;
  throw new Problem("gate_closed", decisionError("notClosed", { state: stateName(verdict) }));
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

/** Reopens these locked periods, and gives their number. Each is then judged as a new stop is, when it is settled. */
export async function reopenAll(periods: Period[], actor: Actor, reason: string, now: Date): Promise<number> {
  for (const period of periods) addAct(period, actor, { kind: "reopening", reason }, now);
  await forgetOwners(periods);
  return countPeriods(periods.map(({ row }) => row));
}

/** Undoes a closure by a new act. Each period then alerts, and its checklist starts afresh. */
export async function reopenPeriod(
  actor: Actor,
  input: z.infer<typeof reopeningInput>,
  now: Date,
): Promise<{ reopened: number }> {
  requireRole(actor, "responder");
  // Read before any lock, because all the jobs of a slice have to be locked at once.
  const job = await findJob(input.job);
  const asked = await loadPeriod(job, input.period);
  const closure = requireClosure(asked, now);
  const batch = input.wholeBatch ? await skippedTogether(closure) : [];
  // Its span goes in the same slice. Left to a later one, it would have been split, and a part would have a new name.
  const own = new Set([input.period, (input.wholeBatch && asked.unsaved.partOf?.name) || input.period]);
  const others = batch.filter((key) => key.job !== job.name || !own.has(key.period));
  const first = [...own].map((period) => ({ job: input.job, period }));
  const keys = [...first, ...others].map(({ job, period }) => ({ job, period, wholeSpan: input.wholeBatch }));

  const clock = clockFrom(now);
  const counts = await sliceBySlice(keys, (some) =>
    write(async (tx) => {
      const isFirst = some[0] === keys[0];
      const at = isFirst ? now : clock();
      const periods = await lockPeriods(tx, some);
      const closed = periods.all.filter((period) => {
        const standing = rejudge(period, at).closure;
        return standing && isSameBatch(standing, closure);
      });
      if (isFirst) {
        const named = periods.find(input);
        if (!named || !closed.includes(named)) throw new Problem("out_of_date", decisionError("justReopened"));
        requireVersion(named, input.version);
      }
      const count = await reopenAll(closed, actor, input.reason, at);
      await settle(tx, periods.all, at);
      return count;
    }),
  );
  return { reopened: counts.reduce((sum, count) => sum + count) };
}
