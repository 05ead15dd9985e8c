import { z } from "zod";
import { CSV_START, csvLine } from "@/lib/base/csv";
import { periodKey, stageName, storable } from "@/lib/base/fields";
import { currentPeriod } from "@/lib/core/periods/change-period";
import { findItems, pagesOfItems, type FoundItem, type ItemSearch } from "@/lib/core/periods/find-items";
import { factsOf, type Period } from "@/lib/core/periods/period";
import { requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { write } from "@/lib/platform/database/database";
import { pageOf, paging, readCursor } from "@/lib/platform/database/paging";
import type { Actor } from "@/lib/protocol/access";
import type { ItemView, StageItemsView } from "@/lib/protocol/items";
import type { ChecklistItemView, Page } from "@/lib/protocol/periods";
import { oneItem } from "@/lib/rules/decision/checklist";
import { STANDINGS, isAnswered, isAsked, isContradicted, standingOf } from "@/lib/rules/decision/items";
import { countsOf, itemsToTry, type StageItems } from "@/lib/rules/decision/judge-items";
import { judgePeriod } from "@/lib/rules/decision/judge-period";
import { ofStage } from "@/lib/rules/decision/stages";

export const itemsFilter = periodKey.extend({
  stage: stageName.optional(),
  /** `asked` are the checklist's: those in doubt, and those that have been answered since the last resume. */
  state: z.enum([...STANDINGS, "asked"]).optional(),
  /** A part of an ID. */
  q: z.string().trim().max(200).overwrite(storable).optional(),
  /** Only those that a check has looked for. */
  withFinding: z.stringbool().optional(),
});

export const itemsQuery = itemsFilter.extend(paging.shape);

type ItemsFilter = z.infer<typeof itemsFilter>;

export function stageItemsView(items: StageItems): StageItemsView {
  const { source, isRepeatSafe, asked, unanswered, arrived, cannotTell, contradicted, context } = items;
  const questions = { asked, unanswered, arrived, cannotTell, contradicted };
  return {
    ...countsOf(items),
    source,
    isRepeatSafe,
    ...questions,
    toTry: itemsToTry(items),
    restInDoubt: context.restInDoubt,
  };
}

function itemView([item, { stage, context }]: FoundItem): ItemView {
  const { answer, answeredAt, finding } = item;
  const by = { id: item.answeredById ?? "", name: item.answeredBy ?? "" };
  return {
    stage,
    id: item.key,
    state: standingOf(item, context),
    asked: isAsked(item, context),
    answer: isAnswered(item, context) ? answer : null,
    given: answer && { answer, by, at: new Date(answeredAt ?? 0).toISOString() },
    onlyReserved: item.state === "reserved",
    isDoubtedAsNew: item.state === "in_doubt" && item.runId === null && !context.restInDoubt,
    finding: finding && { result: finding, detail: item.findingDetail, contradicts: isContradicted(item) },
    ref: item.ref,
    runId: item.runId,
  };
}

function searchFor(period: Period, { stage, state, q, withFinding }: ItemsFilter, now: Date): ItemSearch {
  const { items } = judgePeriod(factsOf(period), now.getTime());
  return {
    stages: stage ? items.filter(ofStage(stage)) : items,
    matches: state && (state === "asked" ? isAsked : (marks, context) => standingOf(marks, context) === state),
    text: q,
    withFinding,
  };
}

/** In the order of their list. IDs are often e-mail addresses, so viewers get only the counts. */
export async function listItems(actor: Actor, query: z.infer<typeof itemsQuery>, now: Date): Promise<Page<ItemView>> {
  requireRole(actor, "responder");
  const period = await currentPeriod(query, now);
  const after = readCursor(z.int32(), query.cursor);
  const found = await findItems(period, { ...searchFor(period, query, now), after, limit: query.limit + 1 });
  const { items, nextCursor } = pageOf(found, query.limit, ([{ position }]) => position);
  return { items: items.map(itemView), nextCursor };
}

const COLUMNS = [
  "stage",
  "id",
  "state",
  "answer",
  "answeredBy",
  "answeredAt",
  "finding",
  "findingDetail",
  "ref",
  "runId",
];

function itemLine({ stage, id, state, given, finding, ref, runId }: ItemView): string {
  return csvLine([
    stage,
    id,
    state,
    given?.answer,
    given?.by.name,
    given?.at,
    finding?.result,
    finding?.detail,
    ref,
    runId,
  ]);
}

/** Every matching item as CSV, a page at a time. `admitAgain` throws once the reader may no longer read. */
export async function exportItems(
  actor: Actor,
  filter: ItemsFilter,
  now: Date,
  admitAgain: () => Promise<unknown>,
): Promise<AsyncIterable<string>> {
  requireRole(actor, "responder");
  const period = await currentPeriod(filter, now);
  const about = { job: period.job.name, period: period.row.name, detail: { stage: filter.stage, state: filter.state } };
  await write((tx) => audit(tx, { actor, action: "items.exported", at: now, ...about }));

  async function* parts(): AsyncGenerator<string> {
    yield CSV_START + csvLine(COLUMNS);
    for await (const page of pagesOfItems(period, searchFor(period, filter, now))) {
      yield page.map(itemView).map(itemLine).join("");
      await admitAgain();
    }
  }
  return parts();
}

const MOST_IN_A_CHECKLIST = 1000;

/** A checklist item for each item in doubt. Where there are too many, those that still need an answer come first. */
export async function itemQuestions(period: Period, all: StageItems[]): Promise<[stage: string, ChecklistItemView][]> {
  const stages = all.filter(({ asked }) => asked > 0);
  const isTooMany = stages.reduce((sum, { asked }) => sum + asked, 0) > MOST_IN_A_CHECKLIST;
  const matches: ItemSearch["matches"] = (marks, context) =>
    isAsked(marks, context) && !(isTooMany && isAnswered(marks, context));
  const found = await findItems(period, { stages, matches, limit: MOST_IN_A_CHECKLIST });
  return found.map(([item, of]) => {
    const { stage, id, answer, given } = itemView([item, of]);
    const lapses = answer && answer !== "yes" && item.answeredAt !== null;
    const voided = given && !answer ? (item.answerVersion === of.context.version ? "lapsed" : "new_facts") : null;
    return [
      stage,
      {
        item: oneItem(stage, id),
        answer,
        given: given && { ...given, note: null },
        voided,
        lapsesAt: lapses
          ? new Date((item.answeredAt ?? 0) + period.job.definition.answerTtlSeconds * 1000).toISOString()
          : null,
      },
    ];
  });
}
