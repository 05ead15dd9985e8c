import { z } from "zod";
import { Problem, badInput } from "@/lib/base/errors";
import { label, optionalProse, versionedPeriodKey } from "@/lib/base/fields";
import { addAct } from "@/lib/core/periods/add-act";
import { changePeriod, requireStopped } from "@/lib/core/periods/change-period";
import { askForApproval } from "@/lib/features/handoffs/approvals";
import { requireRole } from "@/lib/platform/access/actor";
import type { Actor } from "@/lib/protocol/access";
import { doneItem, isDoneItem, possibleItems, readItem } from "@/lib/rules/decision/checklist";
import { pulse } from "@/lib/rules/decision/freshness";
import { stageIndex } from "@/lib/rules/decision/stages";
import { ANSWERS, type ChecklistItem, type JobRules } from "@/lib/rules/decision/types";

export const answerInput = versionedPeriodKey.extend({
  item: label(200),
  answer: z.enum(ANSWERS),
  note: optionalProse(),
  /** The answer that the caller saw standing, or null for none. */
  expect: z.enum(ANSWERS).nullable().optional(),
});

/** An item need not be listed yet, because answers may come in any order. */
function knownItem(job: JobRules, asked: string): string {
  const stage = isDoneItem(asked) ? job.stages[stageIndex(job.stages, asked.slice(doneItem("").length))] : undefined;
  const item = stage ? doneItem(stage.name) : asked;
  const possible = possibleItems(job);
  if (possible.includes(item)) return item;
  throw badInput({ path: "item", message: `This job has no such item. It has: ${possible.join(", ")}.` });
}

/** Two people who look at one thing and disagree must find that out, so the later answer does not simply win. */
function requireNoUnseenAnswer(
  actor: Actor,
  { answer: standing, given }: ChecklistItem,
  { answer, expect }: z.infer<typeof answerInput>,
): void {
  if (expect === undefined || !standing || !given || given.by.id === actor.id) return;
  if (standing === answer || standing === expect) return;
  const note = given.note ? ` Their note: ${given.note}` : "";
  throw new Problem("out_of_date", `${given.by.name} has just answered "${standing}", so yours was not stored.${note}`);
}

export async function giveAnswer(actor: Actor, input: z.infer<typeof answerInput>, now: Date): Promise<void> {
  requireRole(actor, "responder");
  await changePeriod(input, now, async (locked) => {
    const { period, facts, decision } = locked;
    const item = knownItem(facts.job, input.item);
    requireStopped(decision);
    const currentPulse = pulse(decision.runs);
    requireNoUnseenAnswer(actor, readItem(facts, currentPulse, item, now.getTime()), input);
    addAct(period, actor, { kind: "answer", item, answer: input.answer, note: input.note, pulse: currentPulse }, now);
    await askForApproval(locked, now);
  });
}
