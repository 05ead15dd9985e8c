import { z } from "zod";
import { Problem, badInput, fieldError } from "@/lib/base/errors";
import { optionalProse, stageName, versionedPeriodKey } from "@/lib/base/fields";
import { saying } from "@/lib/base/invalid";
import type { Statement } from "@/lib/base/statement";
import { addAct } from "@/lib/core/periods/add-act";
import { changePeriod, requireStopped, type LockedPeriod } from "@/lib/core/periods/change-period";
import { PeriodItems } from "@/lib/core/periods/stored-items";
import { askForApproval } from "@/lib/features/handoffs/approvals";
import { decisionError } from "@/lib/i18n/en/decision-errors";
import { requireRole } from "@/lib/platform/access/actor";
import type { Actor } from "@/lib/protocol/access";
import { MOST_IDS_AT_ONCE, itemIdFault, type ItemsChanged } from "@/lib/protocol/items";
import {
  ITEM_ANSWERS,
  ITEM_RULINGS,
  STANDINGS,
  allowsRuling,
  isAnswered,
  isOpen,
  ruled,
  standingOf,
  type Item,
  type ItemAnswer,
  type ItemRuling,
} from "@/lib/rules/decision/items";
import type { StageItems } from "@/lib/rules/decision/judge-items";
import { ofStage } from "@/lib/rules/decision/stages";

export const rulingInput = versionedPeriodKey
  .extend({
    stage: stageName,
    ruling: z.enum(ITEM_RULINGS),
    /** Not checked as IDs: what a person pastes may hold any line, which is then reported as unknown. */
    ids: z.array(z.string().trim().max(2000)).min(1).max(MOST_IDS_AT_ONCE).optional(),
    /** All the items in one state, or with `open`, all that are neither done nor left out. */
    group: z.enum([...STANDINGS, "open"]).optional(),
    /** How many the caller saw in that group. */
    count: z.int().min(1).optional(),
    /** With `ids`: the answer that the caller saw standing, or null for none. */
    expect: z.enum(ITEM_ANSWERS).nullable().optional(),
    note: optionalProse(),
  })
  .refine(({ ids, group, count }) => (ids ? !group : group && count), {
    path: ["ids"],
    ...saying(decisionError("idsOrGroup")),
  });

export const answerName = (answer: string): Statement => ({ code: `checklist.answer.${answer}`, text: answer });

type RulingInput = z.infer<typeof rulingInput>;

export interface Ruling extends Pick<RulingInput, "ruling" | "ids" | "group" | "count" | "expect" | "note"> {
  /** Narrows a group. */
  only?(item: Item): boolean;
}

/** Two people who look for one item and disagree must find that out, so the later answer does not simply win. */
function requireNoUnseenAnswer(actor: Actor, item: Item, { ruling, expect }: Ruling, { context }: StageItems): void {
  const standing: ItemAnswer | null = isAnswered(item, context) ? item.answer : null;
  const isAnswer = ITEM_ANSWERS.some((answer) => answer === ruling);
  if (!isAnswer || expect === undefined || !standing || item.answeredById === actor.id) return;
  if (standing === ruling || standing === expect) return;
  throw new Problem(
    "out_of_date",
    decisionError("itemAnswered", { name: item.answeredBy ?? "", answer: answerName(standing), item: item.key }),
  );
}

/** Changes the items, and adds one act for them all. The audit log gets the IDs that were named, or the group's count. */
export async function rule(
  { tx, period }: LockedPeriod,
  actor: Actor,
  of: StageItems,
  wanted: Ruling,
  now: Date,
  allows: (item: Item, ruling: ItemRuling) => boolean = (item, ruling) => allowsRuling(item, ruling, of.context),
): Promise<ItemsChanged> {
  const { ruling, group, count, note, only = () => true } = wanted;
  const { stage, context } = of;
  const ids = [...new Set(wanted.ids)].filter(Boolean);
  const items = new PeriodItems(tx, period);
  const table = await items.open(
    stage,
    ids.filter((id) => !itemIdFault(id)),
  );
  const result: ItemsChanged = { changed: 0, unknown: [], unchanged: [] };
  const named: string[] = [];
  const change = (item: Item): Item => {
    result.changed += 1;
    return ruled(item, ruling, context, actor, now.getTime());
  };

  for (const id of ids) {
    const item = table.find(id);
    if (item && allows(item, ruling)) {
      requireNoUnseenAnswer(actor, item, wanted, of);
      table.change(item, change(item));
      named.push(item.key);
    } else result[item ? "unchanged" : "unknown"].push(id);
  }
  if (group) {
    const isInGroup = (item: Item): boolean => {
      const standing = standingOf(item, context);
      return group === "open" ? isOpen(standing) : standing === group;
    };
    await table.changeAll({}, (item) => (isInGroup(item) && only(item) && allows(item, ruling) ? change(item) : item));
    if (count !== undefined && count !== result.changed)
      throw new Problem("out_of_date", decisionError("countChanged", { actual: result.changed, expected: count }));
  }
  if (result.changed === 0) return result;
  await items.save();
  addAct(
    period,
    actor,
    { kind: "items", stage, ruling, count: result.changed, note },
    now,
    group ? { group } : { ids: named },
  );
  return result;
}

/** Answers for items in doubt, leaves items out, or takes that back. */
export async function ruleOnItems(actor: Actor, input: RulingInput, now: Date): Promise<ItemsChanged> {
  requireRole(actor, "responder");
  return changePeriod(input, now, async (locked) => {
    requireStopped(locked.decision);
    const of = locked.decision.items.find(ofStage(input.stage));
    if (!of) throw badInput(fieldError("stage", decisionError("noItems")));
    const result = await rule(locked, actor, of, input, now);
    if (result.changed > 0) await askForApproval(locked, now);
    return result;
  });
}
