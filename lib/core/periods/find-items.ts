import { setImmediate } from "node:timers/promises";
import { itemSummaryOf, type Period } from "./period";
import { itemFromRow, type StoredItem } from "./stored-items";
import type { Item as ItemRow } from "@/lib/platform/database/driver";
import { containing, query } from "@/lib/platform/database/sql";
import type { ItemContext, ItemMarks } from "@/lib/rules/decision/items";
import type { StageItems } from "@/lib/rules/decision/judge-items";
import { ofStage } from "@/lib/rules/decision/stages";

const PAGE = 1000;

export interface ItemSearch {
  /** The stages to look in. */
  stages: StageItems[];
  matches?(marks: ItemMarks, context: ItemContext): boolean;
  /** A part of the ID, in any case. */
  text?: string;
  withFinding?: boolean;
  /** The position to go on after. */
  after?: number;
  limit?: number;
}

export type FoundItem = [item: StoredItem, of: StageItems];

/** The tally knows which marks occur, so the rules pick among those, and SQL only has to fetch them. */
function conditionsFor(
  { row }: Period,
  { stages, matches = () => true }: ItemSearch,
): [sql: string, ...values: unknown[]][] {
  const conditions = (itemSummaryOf(row)?.tallies ?? []).flatMap(({ stage, groups }) => {
    const judged = stages.find(ofStage(stage));
    return groups
      .filter((group) => judged && matches(group, judged.context))
      .map(({ state, vanished, leftOut, answer }): [string, ...unknown[]] =>
        state === "done"
          ? [`"stage" = ? AND "state" = ?`, stage, state]
          : [
              `"stage" = ? AND "state" = ? AND "vanished" = ? AND "leftOut" = ? AND COALESCE("answer", '') = ?`,
              stage,
              state,
              vanished,
              leftOut,
              answer ?? "",
            ],
      );
  });
  return [...new Map(conditions.map((condition) => [JSON.stringify(condition), condition])).values()];
}

/** The period's items that match, in their order, a page at a time. */
export async function* pagesOfItems(period: Period, search: ItemSearch): AsyncGenerator<FoundItem[]> {
  const { stages, matches = () => true, text, withFinding, limit = Infinity } = search;
  const conditions = conditionsFor(period, search);
  if (conditions.length === 0) return;
  const sql = `SELECT * FROM "Item" WHERE "periodId" = ? AND "position" > ?
    AND (${conditions.map(([condition]) => `(${condition})`).join(" OR ")})
    ${withFinding ? `AND "finding" IS NOT NULL` : ""}
    ${text ? `AND lower("key") LIKE lower(?) ESCAPE '!'` : ""} ORDER BY "position" LIMIT ${Math.min(PAGE, limit)}`;
  const values = [...conditions.flatMap(([, ...each]) => each), ...(text ? [containing(text)] : [])];
  for (let after = search.after ?? 0, left = limit; left > 0;) {
    const items = (await query<ItemRow>(sql, period.row.id, after, ...values)).map(itemFromRow);
    const found = items.flatMap((item): FoundItem[] => {
      const of = stages.find(ofStage(item.stage));
      return of && matches(item, of.context) ? [[item, of]] : [];
    });
    yield found.slice(0, left);
    if (items.length < Math.min(PAGE, limit)) return;
    left -= found.length;
    after = items.at(-1)?.position ?? Infinity;
    // SQLite answers without ever letting another request in.
    await setImmediate();
  }
}

export async function findItems(period: Period, search: ItemSearch & { limit: number }): Promise<FoundItem[]> {
  const found: FoundItem[] = [];
  for await (const page of pagesOfItems(period, search)) found.push(...page);
  return found;
}
