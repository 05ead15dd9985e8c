import { z } from "zod";
import { Problem, badInput, fieldError } from "@/lib/base/errors";
import { label, optionalProse, versionedPeriodKey } from "@/lib/base/fields";
import { together } from "@/lib/base/invalid";
import { addAct } from "@/lib/core/periods/add-act";
import { changePeriod, requireStopped, type LockedPeriod } from "@/lib/core/periods/change-period";
import { askForApproval } from "@/lib/features/handoffs/approvals";
import { decisionError } from "@/lib/i18n/en/decision-errors";
import { requireRole } from "@/lib/platform/access/actor";
import type { Actor } from "@/lib/protocol/access";
import {
  answersTo,
  doneItem,
  isDoneItem,
  itemKind,
  possibleItems,
  readItem,
  vanishedItem,
} from "@/lib/rules/decision/checklist";
import { pulse } from "@/lib/rules/decision/freshness";
import type { Item, ItemAnswer } from "@/lib/rules/decision/items";
import { skipsDone } from "@/lib/rules/decision/judge-items";
import { MOST_STAGES, ofStage, stageIndex } from "@/lib/rules/decision/stages";
import { ANSWERS, type Answer, type ChecklistItem, type JobRules } from "@/lib/rules/decision/types";
import { answerName, rule, type Ruling } from "./rule-on-items";

const question = z.object({
  item: label(320),
  /** The answer that the caller saw standing, or null for none. */
  expect: z.enum(ANSWERS).nullable().optional(),
});

export const answerInput = versionedPeriodKey.extend({
  ...question.shape,
  answer: z.enum(ANSWERS),
  note: optionalProse(),
  also: z
    .array(question)
    .max(MOST_STAGES)
    .optional()
    .describe("More checklist items that get the same answer and note. If one is refused, none is stored."),
});

type AnswerInput = z.infer<typeof answerInput>;

/** An item need not be listed yet, because answers may come in any order. */
function knownItem(job: JobRules, asked: string): string {
  const stage = isDoneItem(asked) ? job.stages[stageIndex(job.stages, asked.slice(doneItem("").length))] : undefined;
  const item = stage ? doneItem(stage.name) : asked;
  const possible = possibleItems(job);
  if (possible.includes(item)) return item;
  throw badInput(fieldError("item", decisionError("noQuestion", { items: possible.join(", ") })));
}

/** Two people who look at one thing and disagree must find that out, so the later answer does not simply win. */
function requireNoUnseenAnswer(
  actor: Actor,
  { answer: standing, given }: ChecklistItem,
  { answer, expect }: AnswerInput,
): void {
  if (expect === undefined || !standing || !given || given.by.id === actor.id) return;
  if (standing === answer || standing === expect) return;
  const theirs = decisionError("justAnswered", { name: given.by.name, answer: answerName(standing) });
  throw new Problem("out_of_date", together(theirs, !!given.note && decisionError("theirNote", { note: given.note })));
}

async function answerForItem(
  locked: LockedPeriod,
  actor: Actor,
  { stage, id }: { stage: string; id: string },
  input: AnswerInput,
  now: Date,
): Promise<void> {
  const of = locked.decision.items.find(ofStage(stage));
  const [ruling, expect] = [input.answer as ItemAnswer, input.expect as ItemAnswer | null | undefined];
  const result = of && (await rule(locked, actor, of, { ruling, ids: [id], expect, note: input.note }, now));
  if (result?.changed) return;
  const message = result?.unchanged.length ? decisionError("itemNotInDoubt") : decisionError("noItem");
  throw badInput(fieldError("item", message));
}

/** What an answer about a whole stage says of its items. */
async function passOnToItems(
  locked: LockedPeriod,
  actor: Actor,
  item: string,
  answer: Answer,
  now: Date,
): Promise<void> {
  for (const of of locked.decision.items) {
    const ruleOn = (wanted: Ruling, allows?: (item: Item) => boolean): Promise<unknown> =>
      rule(locked, actor, of, wanted, now, allows);
    if (item === vanishedItem(of.stage)) {
      await ruleOn(
        answer === "yes"
          ? { ruling: "leave_out", group: "vanished" }
          : { ruling: "put_back", group: "left_out", only: ({ vanished }) => vanished },
      );
    }
    if (item !== doneItem(of.stage) || skipsDone(of) || answer === "partly") continue;
    if (of.total > 1) {
      if (answer === "no") await ruleOn({ ruling: "no", group: "in_doubt" });
    } else {
      // Its one effect has no question of its own.
      const group = of.done > 0 ? "done" : "open";
      await ruleOn(
        { ruling: answer, group },
        ({ state, answer: before }) => state !== "done" && (state !== "refused" || answer === "yes" || before !== null),
      );
    }
  }
}

async function answerOne(locked: LockedPeriod, actor: Actor, input: AnswerInput, now: Date): Promise<void> {
  const { period, facts, decision } = locked;
  const { answer, note } = input;
  const named = itemKind(input.item, facts.job);
  const item = named.kind === "item" ? input.item : knownItem(facts.job, input.item);
  if (!answersTo(item).includes(answer))
    throw badInput(fieldError("answer", decisionError("answerNotAllowed", { answer: answerName(answer) })));
  requireStopped(decision);
  if (named.kind === "item") return answerForItem(locked, actor, named, input, now);
  const currentPulse = pulse(decision.runs);
  requireNoUnseenAnswer(actor, readItem(facts, currentPulse, item, now.getTime()), input);
  addAct(period, actor, { kind: "answer", item, answer, note, pulse: currentPulse }, now);
  await passOnToItems(locked, actor, item, answer, now);
}

export async function giveAnswer(actor: Actor, input: AnswerInput, now: Date): Promise<void> {
  requireRole(actor, "responder");
  await changePeriod(input, now, async (locked) => {
    for (const { item, expect } of [input, ...(input.also ?? [])])
      await answerOne(locked, actor, { ...input, item, expect }, now);
    await askForApproval(locked, now);
  });
}
