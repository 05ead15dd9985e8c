import { z } from "zod";
import { badInput } from "@/lib/base/errors";
import { prose, versionedPeriodKey } from "@/lib/base/fields";
import { addAct } from "@/lib/core/periods/add-act";
import { changePeriod, requireStopped } from "@/lib/core/periods/change-period";
import { requireRole, type Actor } from "@/lib/platform/access/actor";

export const capRaiseInput = versionedPeriodKey.extend({
  cap: z.enum(["resumes", "durationSeconds", "costUsd"]),
  to: z.number().positive(),
  reason: prose(),
});

/** For this period only. */
export async function raiseCap(actor: Actor, input: z.infer<typeof capRaiseInput>, now: Date): Promise<void> {
  requireRole(actor, "lead");
  await changePeriod(input, now, ({ period, decision }) => {
    requireStopped(decision);
    const { cap, to, reason } = input;
    const { limit } = decision.caps[cap];
    if (limit === null) throw badInput({ path: "cap", message: "This job has no such cap." });
    if (to <= limit) throw badInput({ path: "to", message: `Give more than the present cap, ${limit}.` });
    addAct(period, actor, { kind: "cap_raise", cap, to, reason }, now);
  });
}
