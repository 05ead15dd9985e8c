import type { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { prose, stageName, versionedPeriodKey } from "@/lib/base/fields";
import { addAct } from "@/lib/core/periods/add-act";
import { changePeriod } from "@/lib/core/periods/change-period";
import { askForApproval } from "@/lib/features/handoffs/approvals";
import { requireRole, type Actor } from "@/lib/platform/access/actor";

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
