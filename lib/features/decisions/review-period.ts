import type { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { optionalProse, prose, versionedPeriodKey, periodKey } from "@/lib/base/fields";
import { addAct } from "@/lib/core/periods/add-act";
import { changePeriod, stateName } from "@/lib/core/periods/change-period";
import { decisionError } from "@/lib/i18n/en/decision-errors";
import { requireRole } from "@/lib/platform/access/actor";
import type { Actor } from "@/lib/protocol/access";
import { awaitsReview, type ActDetail } from "@/lib/rules/decision/types";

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
    if (verdict.state !== "ok" && !awaitsReview(verdict))
      throw new Problem("gate_closed", decisionError("notSucceeded", { state: stateName(verdict) }));
    addAct(period, actor, detail, now);
  });
}

export function verifyPeriod(actor: Actor, input: z.infer<typeof verificationInput>, now: Date): Promise<void> {
  return review(actor, input, { kind: "verification", note: input.note }, now);
}

export function disputePeriod(actor: Actor, input: z.infer<typeof disputeInput>, now: Date): Promise<void> {
  return review(actor, input, { kind: "dispute", reason: input.reason }, now);
}

export const noteInput = periodKey.extend({ text: prose() });

export async function addNote(actor: Actor, input: z.infer<typeof noteInput>, now: Date): Promise<void> {
  requireRole(actor, "responder");
  await changePeriod(input, now, ({ period }) => addAct(period, actor, { kind: "note", text: input.text }, now));
}
