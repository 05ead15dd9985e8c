import { z } from "zod";
import { groupBy, mustGet } from "@/lib/base/collections";
import { badInput, fieldError } from "@/lib/base/errors";
import { identifier, jobKey, periodKey, stageName, storable } from "@/lib/base/fields";
import { saying } from "@/lib/base/invalid";
import { maskCredentials, maskName } from "@/lib/base/mask-secrets";
import { lockOrCreateJobs } from "@/lib/core/jobs/load-jobs";
import { loadPeriods } from "@/lib/core/periods/load-periods";
import { factsOf, newPeriod, periodId, type Period } from "@/lib/core/periods/period";
import { settle } from "@/lib/core/periods/settle";
import { PeriodItems, type StageTable } from "@/lib/core/periods/stored-items";
import { itemDetail } from "@/lib/core/probes/report-findings";
import { requestError } from "@/lib/i18n/en/request-errors";
import { requireJobAccess } from "@/lib/platform/access/actor";
import { write } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";
import { LONGEST_ITEM_ID, MOST_IDS_AT_ONCE, MOST_ITEMS, itemIdFault, type ItemReceipt } from "@/lib/protocol/items";
import { advise, applyChange, idsOf, noAdvice, reportingRun, type ItemChange } from "@/lib/rules/decision/item-changes";
import { ITEM_FINDINGS } from "@/lib/rules/decision/items";
import { countsOf } from "@/lib/rules/decision/judge-items";
import { judgePeriod } from "@/lib/rules/decision/judge-period";
import { leaseLoss } from "@/lib/rules/decision/lease";
import { stageIndex } from "@/lib/rules/decision/stages";

export const itemId = z
  .string()
  .trim()
  .max(LONGEST_ITEM_ID, saying(requestError("itemIdTooLong", { most: LONGEST_ITEM_ID })))
  .refine((id) => !itemIdFault(id), saying(requestError("badItemId")));

const ofStage = z.object({ stage: stageName.overwrite(maskName) });
const change = z.discriminatedUnion("kind", [
  ofStage.extend({ kind: z.enum(["listed", "reserved"]), ids: z.array(itemId).max(MOST_IDS_AT_ONCE) }),
  ofStage.extend({ kind: z.literal("list_ended") }),
  ofStage.extend({ kind: z.literal("ended"), ranThrough: z.boolean().optional() }),
  ofStage.extend({
    kind: z.literal("tried"),
    id: itemId,
    state: z.enum(["in_doubt", "done", "refused"]),
    ref: z
      .string()
      .max(2000)
      .overwrite((ref) => storable(maskCredentials(ref)))
      .optional(),
    finding: z.enum(ITEM_FINDINGS).optional(),
    detail: itemDetail.optional(),
  }),
]) satisfies z.ZodType<ItemChange>;

export const changesInput = periodKey
  .extend({
    runId: identifier,
    /** How many of the run's changes come before these. */
    from: z.int32().min(0),
    changes: z.array(change).max(MOST_IDS_AT_ONCE),
  })
  .refine(({ changes }) => changes.flatMap(idsOf).length <= MOST_IDS_AT_ONCE, {
    path: ["changes"],
    ...saying(requestError("tooManyItemIds", { most: MOST_IDS_AT_ONCE })),
  });

function repeatedBy({ orders }: Period, runId: string): string[] {
  return JSON.parse(orders.find((order) => order.runId === runId)?.repeats ?? "[]") as string[];
}

function requireRoom({ tally }: StageTable): void {
  // A resume may bring new IDs in place of old ones, so a stage holds more than one list does.
  if (tally.groups.reduce((sum, { count }) => sum + count, 0) <= 2 * MOST_ITEMS) return;
  throw badInput(fieldError("changes", requestError("tooManyItems", { most: 2 * MOST_ITEMS })));
}

/** Takes each of a run's changes once and in order, however often it is sent. After a gap, `through` says where to go on. */
export async function takeItemChanges(
  actor: Actor,
  input: z.infer<typeof changesInput>,
  now: Date,
): Promise<ItemReceipt> {
  requireJobAccess(actor, input.job);
  const { runId, from, changes } = input;
  return write(async (tx) => {
    const job = mustGet((await lockOrCreateJobs(tx, [input.job], now)).jobs, jobKey(input.job));
    const [period = newPeriod(job, input.period, now)] = (
      await loadPeriods([job], [periodId(job, input.period)])
    ).values();
    const items = new PeriodItems(tx, period);
    const received = new Map(items.summary.received);
    const known = received.get(runId) ?? 0;
    const news = new Set(from > known ? [] : changes.slice(known - from));

    const facts = factsOf(period);
    const [advice, through] = [noAdvice(), known + news.size];
    for (const [name, own] of groupBy(from > known ? [] : changes, ({ stage }) => stage)) {
      const stage = facts.job.stages[stageIndex(facts.job.stages, name)]?.name ?? name;
      const table = await items.open(stage, own.flatMap(idsOf), "once");
      const run = reportingRun(facts, { runId, stage, repeatStages: repeatedBy(period, runId) }, now.getTime());
      for (const each of own) if (news.has(each)) await applyChange(table, each, run);
      requireRoom(table);
      advise(advice, table, own, run);
    }
    if (news.size > 0) {
      items.summary.received = [...received.set(runId, through)];
      await items.save();
      await settle(tx, [period], now);
    }
    const after = factsOf(period);
    const judgement = judgePeriod(after, now.getTime());
    // A run that began with the server out of reach may send its items before its first record.
    const isKnown = after.runs.some((run) => run.runId === runId);
    const lost = isKnown ? leaseLoss(after, judgement, runId) : null;
    return { ...advice, through, lost, items: judgement.items.map(countsOf) };
  });
}
