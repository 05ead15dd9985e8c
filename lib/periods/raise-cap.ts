import { z } from "zod";
import { type Actor, requireRole } from "@/lib/access/actor";
import { badInput } from "@/lib/errors";
import { prose, versionedPeriodKey } from "@/lib/fields";
import { addAct } from "./add-act";
import { changePeriod, requireStopped } from "./change-period";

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
