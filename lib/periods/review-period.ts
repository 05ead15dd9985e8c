import type { z } from "zod";
import { type Actor, requireRole } from "@/lib/access/actor";
import type { ActDetail } from "@/lib/decision/types";
import { Problem } from "@/lib/errors";
import { optionalProse, prose, versionedPeriodKey } from "@/lib/fields";
import { addAct } from "./add-act";
import { changePeriod } from "./change-period";

export const verificationInput = versionedPeriodKey.extend({ note: optionalProse() });
export const disputeInput = versionedPeriodKey.extend({ reason: prose() });

async function review(
  actor: Actor,
  key: z.infer<typeof versionedPeriodKey>,
  detail: ActDetail,
  now: Date,
): Promise<void> {
  requireRole(actor, "responder");
  await changePeriod(key, now, ({ period, decision: { verdict } }) => {
    if (verdict.state !== "ok")
      throw new Problem("gate_closed", `Only an ok period can be reviewed. This one is ${verdict.state}.`);
    addAct(period, actor, detail, now);
  });
}

export function verifyPeriod(actor: Actor, input: z.infer<typeof verificationInput>, now: Date): Promise<void> {
  return review(actor, input, { kind: "verification", note: input.note }, now);
}

export function disputePeriod(actor: Actor, input: z.infer<typeof disputeInput>, now: Date): Promise<void> {
  return review(actor, input, { kind: "dispute", reason: input.reason }, now);
}
