import { z } from "zod";
import { type Actor, requireRole } from "@/lib/access/actor";
import { doneItem, isDoneItem, possibleItems } from "@/lib/decision/checklist";
import { pulse } from "@/lib/decision/freshness";
import { stageIndex } from "@/lib/decision/stages";
import { ANSWERS, type JobRules } from "@/lib/decision/types";
import { badInput } from "@/lib/errors";
import { label, optionalProse, versionedPeriodKey } from "@/lib/fields";
import { askForApproval } from "@/lib/handoffs/approvals";
import { addAct } from "./add-act";
import { changePeriod, requireStopped } from "./change-period";
import { readDecision } from "./read-decision";
import type { DecisionView } from "./views";

export const answerInput = versionedPeriodKey.extend({
  item: label(200),
  answer: z.enum(ANSWERS),
  note: optionalProse(),
});

/** An item need not be listed yet, because answers may come in any order. */
function knownItem(job: JobRules, asked: string): string {
  const stage = isDoneItem(asked) ? job.stages[stageIndex(job.stages, asked.slice(doneItem("").length))] : undefined;
  const item = stage ? doneItem(stage.name) : asked;
  const possible = possibleItems(job);
  if (possible.includes(item)) return item;
  throw badInput({ path: "item", message: `This job has no such item. It has: ${possible.join(", ")}.` });
}

export async function giveAnswer(actor: Actor, input: z.infer<typeof answerInput>, now: Date): Promise<DecisionView> {
  requireRole(actor, "responder");
  await changePeriod(input, now, async (locked) => {
    const { period, facts, decision } = locked;
    const item = knownItem(facts.job, input.item);
    requireStopped(decision);
    addAct(
      period,
      actor,
      { kind: "answer", item, answer: input.answer, note: input.note, pulse: pulse(decision.runs) },
      now,
    );
    await askForApproval(locked, now);
  });
  return readDecision(actor, input, now);
}
