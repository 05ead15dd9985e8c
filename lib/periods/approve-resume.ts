import type { z } from "zod";
import { type Actor, requireRole } from "@/lib/access/actor";
import { answerValues, hasAnswered } from "@/lib/decision/blockers";
import { Problem } from "@/lib/errors";
import type { versionedPeriodKey } from "@/lib/fields";
import { addAct } from "./add-act";
import { changePeriod, gateClosed } from "./change-period";

export async function approveResume(actor: Actor, input: z.infer<typeof versionedPeriodKey>, now: Date): Promise<void> {
  requireRole(actor, "lead");
  await changePeriod(input, now, ({ period, facts, decision }) => {
    if (hasAnswered(facts, actor.id))
      throw new Problem("forbidden", "You answered an item of this checklist, so another lead has to approve.");
    const fromStage = decision.gate.readyFrom;
    if (fromStage === null) throw gateClosed(decision, "an approval");
    addAct(period, actor, { kind: "approval", fromStage, answers: answerValues(decision.checklist.items) }, now);
  });
}
