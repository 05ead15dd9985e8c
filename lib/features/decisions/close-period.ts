import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { optionalProse, prose, versionedPeriodKey } from "@/lib/base/fields";
import { notepadKey, notepadValue, requireNotepadValues, writeNotepad } from "@/lib/core/notepad/write-notepad";
import { addClosure } from "@/lib/core/periods/add-act";
import { changePeriod, gateClosed, requireStopped } from "@/lib/core/periods/change-period";
import { requireRole, type Actor } from "@/lib/platform/access/actor";
import { closingBlocker } from "@/lib/rules/decision/blockers";

export const closureInput = versionedPeriodKey.extend({
  as: z.enum(["done", "by_hand", "skipped"]),
  reason: prose(),
  reference: optionalProse(),
  /** For a notepad that lags behind the destination. */
  notepad: z.record(notepadKey, notepadValue).optional(),
  /** What the caller saw in those keys, or null for a key that was not there. */
  notepadExpect: z.record(notepadKey, notepadValue.nullable()).optional(),
});

/** Runs nothing. `done` needs the checklist's proof; the other two are the way out that is always open. */
export async function closePeriod(actor: Actor, input: z.infer<typeof closureInput>, now: Date): Promise<void> {
  requireRole(actor, "responder");
  await changePeriod(input, now, async ({ tx, period, decision }) => {
    requireStopped(decision);
    const blocker = closingBlocker(decision.gate);
    if (blocker) throw new Problem("gate_closed", blocker.message);
    if (input.as === "done" && decision.gate.action !== "close") throw gateClosed(decision, "closing as done");
    if (input.notepadExpect) await requireNotepadValues(tx, period.job, Object.entries(input.notepadExpect));
    addClosure(period, actor, { as: input.as, reason: input.reason, reference: input.reference }, now);
    if (input.notepad)
      await writeNotepad(tx, period.job, actor, Object.entries(input.notepad), { at: now, period: period.row.name });
  });
}
