import type { z } from "zod";
import { type Actor, requireRole } from "@/lib/access/actor";
import { Problem } from "@/lib/errors";
import { prose, stageName, versionedPeriodKey } from "@/lib/fields";
import { askForApproval } from "@/lib/handoffs/approvals";
import { addAct } from "./add-act";
import { changePeriod } from "./change-period";

export const repeatInput = versionedPeriodKey.extend({ stage: stageName, reason: prose() });

/** The one way to do a write a second time on purpose, as when a wrong report has to be sent again. */
export async function allowRepeat(actor: Actor, input: z.infer<typeof repeatInput>, now: Date): Promise<void> {
  requireRole(actor, "lead");
  await changePeriod(input, now, async (locked) => {
    const { period, decision } = locked;
    const { stage, reason } = input;
    if (!decision.gate.repeatable.includes(stage)) {
      throw new Problem(
        "gate_closed",
        `"${stage}" can be repeated only if it was done, and every item is answered yes or no.`,
      );
    }
    addAct(period, actor, { kind: "repeat", stage, reason }, now);
    await askForApproval(locked, now);
  });
}
